SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'is_archived'
), 'DO 0', 'ALTER TABLE lotteries ADD is_archived BOOLEAN NOT NULL DEFAULT FALSE,
    ADD INDEX lotteries_to_archive (is_archived, closed_at)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
