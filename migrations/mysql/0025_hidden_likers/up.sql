CREATE TABLE IF NOT EXISTS hidden_likers (
    diner_id BIGINT PRIMARY KEY,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
