CREATE TABLE named_links (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    place_id   INTEGER NOT NULL REFERENCES diners (id),
    name       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX links_of_place ON named_links (place_id, id);

-- How a member came to join, if that is known.
CREATE TABLE arrivals (
    diner_id       INTEGER PRIMARY KEY REFERENCES diners (id),
    place_id       INTEGER REFERENCES diners (id),
    source         INTEGER NOT NULL,
    brought_by     INTEGER REFERENCES diners (id),
    -- Her address is of another account's mailbox, so she earns nobody a chance.
    shares_mailbox INTEGER NOT NULL DEFAULT 0,
    created_at     INTEGER NOT NULL
) STRICT;
CREATE INDEX arrivals_by_inviter ON arrivals (brought_by, created_at);
CREATE INDEX arrivals_by_time ON arrivals (created_at);
