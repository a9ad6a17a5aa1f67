CREATE TABLE IF NOT EXISTS thank_lines (
    lottery_id BIGINT PRIMARY KEY,
    passed BIGINT NOT NULL,
    given BIGINT NOT NULL,
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
