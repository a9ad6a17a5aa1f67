CREATE TABLE api_keys (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    digest     TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    kind       INTEGER NOT NULL,
    -- The diner or the place. Null for the site.
    owner_id   INTEGER REFERENCES diners (id),
    -- Whose role a place's or the site's key depends on. Null if it was made by command.
    maker_id   INTEGER REFERENCES diners (id),
    created_at INTEGER NOT NULL,
    used_at    INTEGER,
    -- When the audit log last noted that it read the members.
    audited_at INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX keys_of_owner ON api_keys (owner_id);

-- What was answered to each Idempotency-Key.
CREATE TABLE api_answers (
    -- A digest of the API key's id and the header.
    token      TEXT PRIMARY KEY,
    -- A digest of the method, the path and the body.
    request    TEXT NOT NULL,
    status     INTEGER NOT NULL,
    body       TEXT NOT NULL,
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX api_answers_by_expiry ON api_answers (expires_at);

ALTER TABLE audit_log ADD key_name TEXT;
