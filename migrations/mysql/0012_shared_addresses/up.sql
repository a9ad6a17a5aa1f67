SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'entries' AND column_name = 'shares_address'
), 'DO 0', 'ALTER TABLE entries ADD shares_address BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
