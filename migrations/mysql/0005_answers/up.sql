CREATE TABLE IF NOT EXISTS answers (
    filling VARCHAR(64) PRIMARY KEY,
    answer TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    INDEX answers_by_time (expires_at)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS follow_waivers (
    lottery_id BIGINT NOT NULL,
    diner_id BIGINT NOT NULL,
    PRIMARY KEY (lottery_id, diner_id),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'links' AND column_name = 'issued_by'
), 'DO 0', 'ALTER TABLE links ADD issued_by BIGINT, ADD FOREIGN KEY (issued_by) REFERENCES diners (id)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'audit_log' AND column_name = 'successor_id'
), 'DO 0', 'ALTER TABLE audit_log ADD successor_id BIGINT, ADD FOREIGN KEY (successor_id) REFERENCES diners (id)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'cancelled_at'
), 'DO 0', 'ALTER TABLE lotteries ADD cancelled_at BIGINT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
