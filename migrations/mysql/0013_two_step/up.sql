CREATE TABLE IF NOT EXISTS authenticators (
    diner_id BIGINT PRIMARY KEY,
    secret VARCHAR(64) NOT NULL,
    last_step BIGINT NOT NULL,
    guesses BIGINT NOT NULL,
    next_guess_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS recovery_codes (
    diner_id BIGINT NOT NULL,
    digest VARCHAR(64) NOT NULL,
    PRIMARY KEY (diner_id, digest),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
