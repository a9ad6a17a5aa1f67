-- A close that failed is not tried again before this.
ALTER TABLE lotteries ADD retry_close_at INTEGER NOT NULL DEFAULT 0;
