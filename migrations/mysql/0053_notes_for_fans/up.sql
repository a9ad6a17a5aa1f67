-- The column's check allowed only two audiences. Oracle's server has it by name, and MariaDB as a part of the column.
SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.table_constraints
    WHERE table_schema = DATABASE() AND table_name = 'notes' AND constraint_name = 'notes_chk_1'
), 'ALTER TABLE notes DROP CHECK notes_chk_1', 'ALTER TABLE notes MODIFY audience SMALLINT NOT NULL');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
