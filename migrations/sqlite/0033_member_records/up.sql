CREATE TABLE member_records (
    diner_id      INTEGER PRIMARY KEY REFERENCES diners (id),
    number        TEXT,
    phone         TEXT,
    home_place_id INTEGER REFERENCES diners (id),
    language      TEXT,
    -- The number without its case or punctuation, and the phone's last digits.
    number_key    TEXT,
    phone_key     TEXT
) STRICT;
CREATE INDEX members_by_number ON member_records (number_key);
CREATE INDEX members_by_phone ON member_records (phone_key);

-- Keyed digests of what a list could call someone who was erased or withdrawn.
CREATE TABLE departures (
    digest    TEXT PRIMARY KEY,
    departure INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
