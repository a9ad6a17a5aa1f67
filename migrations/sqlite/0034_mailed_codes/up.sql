-- One for each browser that has asked.
CREATE TABLE mailed_codes (
    browser     TEXT PRIMARY KEY,
    -- Tells this request from the browser's earlier ones.
    stamp       INTEGER NOT NULL,
    address     TEXT NOT NULL,
    -- Set if it stands in for the password of someone who is signed in.
    diner_id    INTEGER REFERENCES diners (id),
    -- Set as the letter goes.
    digest      TEXT,
    wrong_tries INTEGER NOT NULL DEFAULT 0,
    is_proved   INTEGER NOT NULL DEFAULT 0,
    expires_at  INTEGER NOT NULL
) STRICT;

-- Wrong codes, counted for a day.
CREATE TABLE wrong_tries (
    allowance TEXT PRIMARY KEY,
    tries     INTEGER NOT NULL,
    ends_at   INTEGER NOT NULL
) STRICT;

-- Their handle was made for them, and they have yet to change it.
ALTER TABLE diners ADD may_change_handle INTEGER NOT NULL DEFAULT 0;
