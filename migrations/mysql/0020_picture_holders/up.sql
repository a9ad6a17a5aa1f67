SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'pictures' AND column_name = 'holders'
), 'DO 0', 'ALTER TABLE pictures ADD holders BIGINT NOT NULL DEFAULT 1, ADD loose_until BIGINT,
    ADD is_guarded BOOLEAN NOT NULL DEFAULT FALSE, ADD is_in_storage BOOLEAN NOT NULL DEFAULT FALSE,
    ADD INDEX loose_pictures (loose_until)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
