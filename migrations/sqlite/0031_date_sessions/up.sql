-- Until now, each lasted 30 days.
UPDATE sessions SET expires_at = created_at + 2592000000000;
