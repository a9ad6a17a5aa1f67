SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'series_id'
), 'DO 0', 'ALTER TABLE lotteries ADD series_id BIGINT, ADD series_week BIGINT NOT NULL DEFAULT 0, ADD successor_id BIGINT, ADD INDEX lotteries_by_series (series_id, series_week)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
