CREATE TABLE guests (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    number     INTEGER NOT NULL CHECK (number > 0),
    -- Both are empty once the names are erased.
    name       TEXT NOT NULL,
    table_name TEXT NOT NULL,
    chances    INTEGER NOT NULL CHECK (chances BETWEEN 1 AND 100),
    PRIMARY KEY (lottery_id, number)
) STRICT, WITHOUT ROWID;

CREATE TABLE visit_codes (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    number     INTEGER NOT NULL,
    code       TEXT NOT NULL,
    -- Who spent it.
    diner_id   INTEGER REFERENCES diners (id),
    PRIMARY KEY (lottery_id, number),
    UNIQUE (lottery_id, code)
) STRICT, WITHOUT ROWID;
CREATE INDEX visit_codes_of_diner ON visit_codes (diner_id, lottery_id);

-- The key is what lets one address enter once.
CREATE TABLE entry_addresses (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    digest     TEXT NOT NULL,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    PRIMARY KEY (lottery_id, digest),
    UNIQUE (diner_id, lottery_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE stage_pictures (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    -- A prize's index, or -1 for the backdrop.
    slot       INTEGER NOT NULL,
    picture    TEXT NOT NULL REFERENCES pictures (id),
    PRIMARY KEY (lottery_id, slot)
) STRICT, WITHOUT ROWID;

ALTER TABLE lotteries ADD guest_count INTEGER NOT NULL DEFAULT 0;
-- All the entrants' chances, less one for each entrant.
ALTER TABLE lotteries ADD extra_chances INTEGER NOT NULL DEFAULT 0;

ALTER TABLE entries ADD chances INTEGER NOT NULL DEFAULT 1;
-- A digest of the lottery's id and the browser's cookie.
ALTER TABLE entries ADD browser INTEGER;
ALTER TABLE entries ADD strike_reason TEXT;

-- JSON: whom the stage shows.
ALTER TABLE draws ADD spotlight TEXT;
ALTER TABLE draws ADD spotlit_at INTEGER NOT NULL DEFAULT 0;

-- A guest wins with no account, and SQLite can drop a NOT NULL only by making the table again.
CREATE TABLE new_awards (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    lottery_id   INTEGER NOT NULL REFERENCES lotteries (id),
    prize        INTEGER NOT NULL,
    diner_id     INTEGER REFERENCES diners (id),
    code         TEXT NOT NULL UNIQUE,
    is_held      INTEGER NOT NULL,
    created_at   INTEGER NOT NULL,
    deadline     INTEGER NOT NULL,
    claimed_at   INTEGER,
    claimed_by   INTEGER REFERENCES diners (id),
    guest_number INTEGER,
    UNIQUE (lottery_id, prize, diner_id),
    UNIQUE (lottery_id, prize, guest_number),
    CHECK ((diner_id IS NULL) <> (guest_number IS NULL))
) STRICT;
INSERT INTO new_awards
SELECT id, lottery_id, prize, diner_id, code, is_held, created_at, deadline, claimed_at, claimed_by, NULL FROM awards;
DROP TABLE awards;
ALTER TABLE new_awards RENAME TO awards;
CREATE INDEX awards_of_diner ON awards (diner_id);
