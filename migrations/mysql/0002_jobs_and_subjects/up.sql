CREATE TABLE IF NOT EXISTS jobs (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    kind VARCHAR(32) NOT NULL,
    payload MEDIUMTEXT NOT NULL,
    diner_id BIGINT,
    attempts BIGINT NOT NULL DEFAULT 0,
    due_at BIGINT NOT NULL,
    INDEX jobs_by_time (kind, due_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

-- MySQL has no IF EXISTS for a column, so an ALTER is prepared only if it has yet to happen.
-- Here that is while the old foreign key stands, whose name each server chose for itself.
SET @alteration = COALESCE((
    SELECT CONCAT('ALTER TABLE notifications DROP FOREIGN KEY `', constraint_name, '`,
        CHANGE fan_id actor_id BIGINT,
        CHANGE lottery_id subject_id BIGINT,
        ADD is_read BOOLEAN NOT NULL DEFAULT FALSE,
        ADD INDEX notifications_unread (diner_id, is_read, id),
        ADD INDEX notifications_by_subject (subject_id, diner_id)')
    FROM information_schema.key_column_usage
    WHERE table_schema = DATABASE() AND table_name = 'notifications' AND referenced_table_name = 'lotteries'
), 'DO 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
