ALTER TABLE diners ADD is_place INTEGER NOT NULL DEFAULT 0;

-- What a place has besides its row in diners.
CREATE TABLE places (
    diner_id INTEGER PRIMARY KEY REFERENCES diners (id),
    city     TEXT NOT NULL,
    address  TEXT NOT NULL,
    hours    TEXT NOT NULL,
    phone    TEXT NOT NULL,
    link     TEXT NOT NULL,
    cover    TEXT REFERENCES pictures (id)
) STRICT;

CREATE TABLE place_teams (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    place_id INTEGER NOT NULL REFERENCES diners (id),
    role     INTEGER NOT NULL,
    PRIMARY KEY (diner_id, place_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX team_of_place ON place_teams (place_id);

-- Set while a published lottery has yet to open.
ALTER TABLE lotteries ADD opens_at INTEGER;
ALTER TABLE lotteries ADD is_unlisted INTEGER NOT NULL DEFAULT 0;

-- Which kind of link the entrant came by.
ALTER TABLE entries ADD source INTEGER NOT NULL DEFAULT 0;

-- Every version of the terms, the privacy notice and the contact page.
CREATE TABLE site_pages (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    page       INTEGER NOT NULL,
    language   TEXT NOT NULL,
    body       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- When a diner first accepted a version.
CREATE TABLE acceptances (
    diner_id    INTEGER NOT NULL REFERENCES diners (id),
    version_id  INTEGER NOT NULL REFERENCES site_pages (id),
    accepted_at INTEGER NOT NULL,
    PRIMARY KEY (diner_id, version_id)
) STRICT, WITHOUT ROWID;
