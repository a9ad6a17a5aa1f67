CREATE TABLE IF NOT EXISTS monthly_letters (
    diner_id BIGINT PRIMARY KEY,
    month BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
