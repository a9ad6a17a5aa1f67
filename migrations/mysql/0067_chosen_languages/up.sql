SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND column_name = 'has_chosen_language'
), 'DO 0', 'ALTER TABLE diners ADD has_chosen_language BOOLEAN NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
