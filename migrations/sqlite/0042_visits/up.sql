-- Codes that were made together, for slips or receipts.
CREATE TABLE code_batches (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    place_id   INTEGER NOT NULL REFERENCES diners (id),
    made_by    INTEGER NOT NULL REFERENCES diners (id),
    size       INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    is_void    INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX batches_of_place ON code_batches (place_id, id);

CREATE TABLE place_codes (
    code       INTEGER PRIMARY KEY,
    place_id   INTEGER NOT NULL REFERENCES diners (id),
    given_by   INTEGER NOT NULL REFERENCES diners (id),
    state      INTEGER NOT NULL DEFAULT 0,
    expires_at INTEGER NOT NULL,
    batch_id   INTEGER REFERENCES code_batches (id),
    -- Its place in the batch, from 1.
    number     INTEGER NOT NULL DEFAULT 0,
    -- The session whose till screen shows it.
    session_id INTEGER,
    -- A digest of the browser of a guest who is joining.
    held_by    INTEGER,
    held_until INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX codes_of_batch ON place_codes (batch_id, state, number);
CREATE INDEX codes_on_screen ON place_codes (session_id, expires_at);
CREATE INDEX codes_by_expiry ON place_codes (expires_at);

CREATE TABLE visits (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id       INTEGER NOT NULL REFERENCES diners (id),
    place_id       INTEGER NOT NULL REFERENCES diners (id),
    code           INTEGER NOT NULL UNIQUE,
    -- Days since 1970 on the place's clock. Null once the visit is voided, which frees the day.
    day            INTEGER,
    created_at     INTEGER NOT NULL,
    given_by       INTEGER NOT NULL REFERENCES diners (id),
    is_from_screen INTEGER NOT NULL,
    -- The card that it stamped.
    card_id        INTEGER REFERENCES stamp_cards (id),
    UNIQUE (diner_id, day, place_id)
) STRICT;
CREATE INDEX visits_to_place ON visits (place_id, created_at);
