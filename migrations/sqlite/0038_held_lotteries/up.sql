-- Its host is a suspended place.
ALTER TABLE lotteries ADD is_held INTEGER NOT NULL DEFAULT 0;
