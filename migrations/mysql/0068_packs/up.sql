-- Many rows' words in one value, for search. Backups leave them out, and a running server makes them again.
CREATE TABLE IF NOT EXISTS diner_packs (
    id BIGINT PRIMARY KEY,
    is_stale BOOLEAN NOT NULL,
    words MEDIUMBLOB,
    INDEX (is_stale)
) ENGINE InnoDB;

CREATE TABLE IF NOT EXISTS note_packs (
    id BIGINT PRIMARY KEY,
    is_stale BOOLEAN NOT NULL,
    words MEDIUMBLOB,
    INDEX (is_stale)
) ENGINE InnoDB;
