SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'places' AND column_name = 'time_zone'
), 'DO 0', 'ALTER TABLE places ADD time_zone VARCHAR(64) NOT NULL DEFAULT ''''');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
