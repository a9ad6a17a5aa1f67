SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'notifications' AND column_name = 'is_withdrawn'
), 'DO 0', 'ALTER TABLE notifications ADD is_withdrawn BOOLEAN NOT NULL DEFAULT FALSE, ADD seen_until BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
