CREATE TABLE IF NOT EXISTS places (
    diner_id BIGINT PRIMARY KEY,
    city TEXT NOT NULL,
    address TEXT NOT NULL,
    hours TEXT NOT NULL,
    phone TEXT NOT NULL,
    link TEXT NOT NULL,
    cover VARCHAR(64),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (cover) REFERENCES pictures (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS place_teams (
    diner_id BIGINT NOT NULL,
    place_id BIGINT NOT NULL,
    role SMALLINT NOT NULL,
    PRIMARY KEY (diner_id, place_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS site_pages (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    page SMALLINT NOT NULL,
    language VARCHAR(16) NOT NULL,
    body MEDIUMTEXT NOT NULL,
    created_at BIGINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS acceptances (
    diner_id BIGINT NOT NULL,
    version_id BIGINT NOT NULL,
    accepted_at BIGINT NOT NULL,
    PRIMARY KEY (diner_id, version_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (version_id) REFERENCES site_pages (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'diners' AND column_name = 'is_place'
), 'DO 0', 'ALTER TABLE diners ADD is_place BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'lotteries' AND column_name = 'opens_at'
), 'DO 0', 'ALTER TABLE lotteries ADD opens_at BIGINT, ADD is_unlisted BOOLEAN NOT NULL DEFAULT FALSE');
PREPARE alteration FROM @alteration;
EXECUTE alteration;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.columns
    WHERE table_schema = DATABASE() AND table_name = 'entries' AND column_name = 'source'
), 'DO 0', 'ALTER TABLE entries ADD source SMALLINT NOT NULL DEFAULT 0');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
