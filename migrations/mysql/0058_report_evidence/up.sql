SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'reports' AND column_name = 'reply_id'
), 'DO 0', 'ALTER TABLE reports ADD reply_id BIGINT, ADD photos TEXT, ADD INDEX reports_of_reply (reply_id)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'removals' AND column_name = 'written_at'
), 'DO 0', 'ALTER TABLE removals ADD written_at BIGINT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
