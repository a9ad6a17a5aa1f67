CREATE TABLE IF NOT EXISTS offer_consents (
    diner_id BIGINT PRIMARY KEY,
    agrees BOOLEAN NOT NULL,
    words TEXT NOT NULL,
    source SMALLINT NOT NULL,
    decided_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
