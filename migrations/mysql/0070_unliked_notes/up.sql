SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'notes' AND column_name = 'may_have_likes'
), 'DO 0', 'ALTER TABLE notes ADD may_have_likes BOOLEAN NOT NULL DEFAULT 1');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
