SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'jobs' AND column_name = 'stamp'
), 'DO 0', 'ALTER TABLE jobs ADD stamp BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'mail_failures' AND column_name = 'job_kind'
), 'DO 0', 'ALTER TABLE mail_failures ADD job_kind VARCHAR(64), ADD job_payload MEDIUMTEXT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
