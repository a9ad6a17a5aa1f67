CREATE TABLE IF NOT EXISTS guests (
    lottery_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    name VARCHAR(100) NOT NULL,
    table_name VARCHAR(100) NOT NULL,
    chances SMALLINT NOT NULL,
    PRIMARY KEY (lottery_id, number),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS visit_codes (
    lottery_id BIGINT NOT NULL,
    number BIGINT NOT NULL,
    code VARCHAR(16) NOT NULL,
    diner_id BIGINT,
    PRIMARY KEY (lottery_id, number),
    UNIQUE (lottery_id, code),
    INDEX visit_codes_of_diner (diner_id, lottery_id),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS entry_addresses (
    lottery_id BIGINT NOT NULL,
    digest VARCHAR(64) NOT NULL,
    diner_id BIGINT NOT NULL,
    PRIMARY KEY (lottery_id, digest),
    UNIQUE (diner_id, lottery_id),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS stage_pictures (
    lottery_id BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    picture VARCHAR(64) NOT NULL,
    PRIMARY KEY (lottery_id, slot),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (picture) REFERENCES pictures (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'guest_count'
), 'DO 0', 'ALTER TABLE lotteries ADD guest_count BIGINT NOT NULL DEFAULT 0, ADD extra_chances BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'entries' AND column_name = 'chances'
), 'DO 0', 'ALTER TABLE entries ADD chances SMALLINT NOT NULL DEFAULT 1, ADD browser BIGINT, ADD strike_reason TEXT');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'draws' AND column_name = 'spotlight'
), 'DO 0', 'ALTER TABLE draws ADD spotlight TEXT, ADD spotlit_at BIGINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'awards' AND column_name = 'guest_number'
), 'DO 0', 'ALTER TABLE awards MODIFY diner_id BIGINT, ADD guest_number BIGINT, ADD UNIQUE (lottery_id, prize, guest_number)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
