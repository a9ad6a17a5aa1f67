SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'sessions' AND column_name = 'expires_at'
), 'DO 0', 'ALTER TABLE sessions ADD expires_at BIGINT NOT NULL DEFAULT 0, ADD INDEX sessions_by_expiry (expires_at)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
