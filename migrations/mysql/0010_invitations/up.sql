-- On MariaDB a column's CHECK goes with its definition. MySQL keeps it apart, under a name of its own.
SET @old_check = (
    SELECT MIN(constraint_name) FROM information_schema.table_constraints
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND constraint_name = 'diners_chk_1'
);
SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND column_name = 'imported_at'
), 'DO 0', CONCAT(
    'ALTER TABLE diners ', IF(@old_check IS NULL, '', 'DROP CHECK diners_chk_1, '),
    'MODIFY status SMALLINT NOT NULL DEFAULT 0, ADD CONSTRAINT known_status CHECK (status IN (0, 1, 2, 3)),
     ADD imported_at BIGINT, ADD imported_as VARCHAR(32), ADD has_imported_id BOOLEAN NOT NULL DEFAULT FALSE,
     ADD INDEX diners_by_import_time (imported_at), ADD INDEX diners_by_imported_name (imported_as)'
));
PREPARE alteration FROM @alteration;
EXECUTE alteration;

CREATE TABLE IF NOT EXISTS invitations (
    diner_id BIGINT PRIMARY KEY,
    mailed_at BIGINT,
    accepted_at BIGINT,
    INDEX invitations_by_acceptance (accepted_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
