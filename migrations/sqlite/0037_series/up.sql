-- The id of the lottery that was first repeated, and how many weeks after it this one comes.
ALTER TABLE lotteries ADD series_id INTEGER;
ALTER TABLE lotteries ADD series_week INTEGER NOT NULL DEFAULT 0;
-- The lottery that took its place when its week was changed.
ALTER TABLE lotteries ADD successor_id INTEGER;
CREATE INDEX lotteries_by_series ON lotteries (series_id, series_week);
