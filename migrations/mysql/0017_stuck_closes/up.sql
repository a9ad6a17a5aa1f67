SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'retry_close_at'
), 'DO 0', 'ALTER TABLE lotteries ADD retry_close_at BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
