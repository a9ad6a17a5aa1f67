CREATE TABLE IF NOT EXISTS listed_stamps (
    diner_id BIGINT PRIMARY KEY,
    place_id BIGINT NOT NULL,
    listed SMALLINT NOT NULL,
    given SMALLINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
