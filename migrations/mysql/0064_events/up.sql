CREATE TABLE IF NOT EXISTS events (
    id BIGINT PRIMARY KEY,
    kind SMALLINT NOT NULL,
    diner_id BIGINT,
    place_id BIGINT,
    lottery_id BIGINT,
    day BIGINT,
    created_at BIGINT NOT NULL,
    INDEX events_of_diner (diner_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
