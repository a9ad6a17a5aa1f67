-- Its entrants are no longer kept in Redis.
ALTER TABLE lotteries ADD is_archived INTEGER NOT NULL DEFAULT 0;
CREATE INDEX lotteries_to_archive ON lotteries (is_archived, closed_at);
