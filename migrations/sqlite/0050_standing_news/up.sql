-- What it tells of has been undone. The row stays, so that doing it again is not news again.
ALTER TABLE notifications ADD is_withdrawn INTEGER NOT NULL DEFAULT 0;
-- The time of the last news of the same thing that was read.
ALTER TABLE notifications ADD seen_until INTEGER NOT NULL DEFAULT 0;
