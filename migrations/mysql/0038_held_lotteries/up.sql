SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'is_held'
), 'DO 0', 'ALTER TABLE lotteries ADD is_held BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
