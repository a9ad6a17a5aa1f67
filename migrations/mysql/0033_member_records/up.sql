CREATE TABLE IF NOT EXISTS member_records (
    diner_id BIGINT PRIMARY KEY,
    number VARCHAR(40),
    phone VARCHAR(40),
    home_place_id BIGINT,
    language VARCHAR(16),
    number_key VARCHAR(160),
    phone_key VARCHAR(16),
    INDEX members_by_number (number_key),
    INDEX members_by_phone (phone_key),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (home_place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS departures (
    digest VARCHAR(64) PRIMARY KEY,
    departure SMALLINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
