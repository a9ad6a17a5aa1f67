-- How many rows show it. The last to let go removes it.
ALTER TABLE pictures ADD holders INTEGER NOT NULL DEFAULT 1;
-- Set while nothing holds it: the time after which it is swept away.
ALTER TABLE pictures ADD loose_until INTEGER;
-- Only its holder's own route may serve it.
ALTER TABLE pictures ADD is_guarded INTEGER NOT NULL DEFAULT 0;
-- A file of it may be at POTLUCK_PICTURES_URL.
ALTER TABLE pictures ADD is_in_storage INTEGER NOT NULL DEFAULT 0;
CREATE INDEX loose_pictures ON pictures (loose_until) WHERE loose_until IS NOT NULL;
