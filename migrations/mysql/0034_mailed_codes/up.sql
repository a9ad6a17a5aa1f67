CREATE TABLE IF NOT EXISTS mailed_codes (
    browser VARCHAR(64) PRIMARY KEY,
    stamp BIGINT NOT NULL,
    address VARCHAR(254) NOT NULL,
    diner_id BIGINT,
    digest VARCHAR(64),
    wrong_tries BIGINT NOT NULL DEFAULT 0,
    is_proved BOOLEAN NOT NULL DEFAULT FALSE,
    expires_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS wrong_tries (
    allowance VARCHAR(64) PRIMARY KEY,
    tries BIGINT NOT NULL,
    ends_at BIGINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND column_name = 'may_change_handle'
), 'DO 0', 'ALTER TABLE diners ADD may_change_handle BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
