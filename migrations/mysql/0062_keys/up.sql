CREATE TABLE IF NOT EXISTS api_keys (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    digest VARCHAR(64) NOT NULL UNIQUE,
    name VARCHAR(500) NOT NULL,
    kind SMALLINT NOT NULL,
    owner_id BIGINT,
    maker_id BIGINT,
    created_at BIGINT NOT NULL,
    used_at BIGINT,
    audited_at BIGINT NOT NULL DEFAULT 0,
    INDEX keys_of_owner (owner_id),
    FOREIGN KEY (owner_id) REFERENCES diners (id),
    FOREIGN KEY (maker_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS api_answers (
    token VARCHAR(64) PRIMARY KEY,
    request VARCHAR(64) NOT NULL,
    status BIGINT NOT NULL,
    body TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    INDEX api_answers_by_expiry (expires_at)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'audit_log' AND column_name = 'key_name'
), 'DO 0', 'ALTER TABLE audit_log ADD key_name TEXT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
