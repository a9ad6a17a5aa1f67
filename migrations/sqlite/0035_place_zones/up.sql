-- Empty for the site's.
ALTER TABLE places ADD time_zone TEXT NOT NULL DEFAULT '';
