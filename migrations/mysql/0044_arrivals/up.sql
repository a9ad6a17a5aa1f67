CREATE TABLE IF NOT EXISTS named_links (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    place_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    INDEX links_of_place (place_id, id),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS arrivals (
    diner_id BIGINT PRIMARY KEY,
    place_id BIGINT,
    source SMALLINT NOT NULL,
    brought_by BIGINT,
    shares_mailbox BOOLEAN NOT NULL DEFAULT 0,
    created_at BIGINT NOT NULL,
    INDEX arrivals_by_inviter (brought_by, created_at),
    INDEX arrivals_by_time (created_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id),
    FOREIGN KEY (brought_by) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
