CREATE TABLE offer_consents (
    diner_id   INTEGER PRIMARY KEY REFERENCES diners (id),
    agrees     INTEGER NOT NULL,
    -- What stood beside the box, or the list's header and cell.
    words      TEXT NOT NULL,
    source     INTEGER NOT NULL,
    decided_at INTEGER NOT NULL
) STRICT;
