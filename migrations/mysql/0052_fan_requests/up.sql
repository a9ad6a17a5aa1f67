CREATE TABLE IF NOT EXISTS fan_requests (
    star_id BIGINT NOT NULL,
    fan_id BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (star_id, fan_id),
    INDEX requests_by_time (star_id, created_at, fan_id),
    INDEX requests_of_fan (fan_id),
    FOREIGN KEY (star_id) REFERENCES diners (id),
    FOREIGN KEY (fan_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND column_name = 'approves_fans'
), 'DO 0', 'ALTER TABLE diners ADD approves_fans BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
