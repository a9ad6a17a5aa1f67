-- Kept for ever, so that a receipt never gets a second code.
CREATE TABLE receipts (
    place_id   INTEGER NOT NULL REFERENCES diners (id),
    -- A digest of the till's name for it.
    name       INTEGER NOT NULL,
    code       INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    is_void    INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (place_id, name)
) STRICT, WITHOUT ROWID;

-- Only a receipt's code has it.
ALTER TABLE place_codes ADD printed_at INTEGER;
-- Only a visit that a receipt dates has it. Any other was scanned at created_at.
ALTER TABLE visits ADD scanned_at INTEGER;
