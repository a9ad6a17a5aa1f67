-- What each recent press was answered, for its second press.
CREATE TABLE answers (
    -- A digest of the filled-in form, less its passwords.
    filling    TEXT PRIMARY KEY,
    answer     TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX answers_by_time ON answers (expires_at);

-- Entries made while the diner who must be followed was suspended, and so could not be.
CREATE TABLE follow_waivers (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    PRIMARY KEY (lottery_id, diner_id)
) STRICT, WITHOUT ROWID;

ALTER TABLE links ADD issued_by INTEGER REFERENCES diners (id);
CREATE INDEX links_by_issuer ON links (issued_by) WHERE issued_by IS NOT NULL;

ALTER TABLE audit_log ADD successor_id INTEGER REFERENCES diners (id);

ALTER TABLE lotteries ADD cancelled_at INTEGER;
