-- A new status, 3: invited. SQLite can't change a CHECK, so the column is made afresh.
DROP INDEX diners_by_status;
ALTER TABLE diners RENAME COLUMN status TO former_status;
ALTER TABLE diners ADD status INTEGER NOT NULL DEFAULT 0 CHECK (status IN (0, 1, 2, 3));
UPDATE diners SET status = former_status WHERE former_status <> 0;
ALTER TABLE diners DROP COLUMN former_status;
CREATE INDEX diners_by_status ON diners (status);

ALTER TABLE diners ADD imported_at INTEGER;
-- A digest of how the imported file named them, where their handle differs from that or may come to.
ALTER TABLE diners ADD imported_as TEXT;
ALTER TABLE diners ADD has_imported_id INTEGER NOT NULL DEFAULT 0;
CREATE INDEX diners_by_import_time ON diners (imported_at) WHERE imported_at IS NOT NULL;
CREATE INDEX diners_by_imported_name ON diners (imported_as) WHERE imported_as IS NOT NULL;

CREATE TABLE invitations (
    diner_id    INTEGER PRIMARY KEY REFERENCES diners (id),
    mailed_at   INTEGER,
    accepted_at INTEGER
) STRICT;
CREATE INDEX invitations_by_acceptance ON invitations (accepted_at);

-- Dropping the index took its fixed statistics along.
INSERT INTO sqlite_stat1 VALUES ('diners', 'diners_by_status', '1000000 300000');
ANALYZE sqlite_schema;
