-- Use puts it off.
ALTER TABLE sessions ADD expires_at INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_by_expiry ON sessions (expires_at);
