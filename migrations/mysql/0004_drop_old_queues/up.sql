DROP TABLE IF EXISTS outbox;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'awards' AND column_name = 'mail_due_at'
), 'ALTER TABLE awards DROP COLUMN mail_due_at', 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'notified_through'
), 'ALTER TABLE lotteries DROP COLUMN notified_through', 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
