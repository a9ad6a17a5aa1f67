CREATE TABLE IF NOT EXISTS mail_failures (
    job_id BIGINT PRIMARY KEY,
    diner_id BIGINT NOT NULL,
    subject TEXT NOT NULL,
    reason TEXT NOT NULL,
    failed_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
