CREATE TABLE authenticators (
    diner_id      INTEGER PRIMARY KEY REFERENCES diners (id),
    -- In hex.
    secret        TEXT NOT NULL,
    -- The 30-second step of the last code that was accepted.
    last_step     INTEGER NOT NULL,
    -- Since the last right code.
    guesses       INTEGER NOT NULL,
    next_guess_at INTEGER NOT NULL
) STRICT;

CREATE TABLE recovery_codes (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    digest   TEXT NOT NULL,
    PRIMARY KEY (diner_id, digest)
) STRICT;
