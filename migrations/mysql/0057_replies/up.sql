CREATE TABLE IF NOT EXISTS replies (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    note_id BIGINT NOT NULL,
    writer_id BIGINT NOT NULL,
    body TEXT NOT NULL,
    audience SMALLINT NOT NULL,
    created_at BIGINT NOT NULL,
    INDEX replies_to_note (note_id, id),
    INDEX replies_of_writer (writer_id, id),
    FOREIGN KEY (note_id) REFERENCES notes (id),
    FOREIGN KEY (writer_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'notes' AND column_name = 'repliers'
), 'DO 0', 'ALTER TABLE notes ADD repliers SMALLINT NOT NULL DEFAULT 0, ADD reply_count BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
