CREATE TABLE IF NOT EXISTS stamp_cards (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    needed SMALLINT NOT NULL,
    reward TEXT NOT NULL,
    valid_days BIGINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS card_places (
    card_id BIGINT NOT NULL,
    place_id BIGINT NOT NULL,
    left_at BIGINT NOT NULL,
    PRIMARY KEY (card_id, place_id),
    UNIQUE (place_id, left_at),
    FOREIGN KEY (card_id) REFERENCES stamp_cards (id),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS held_cards (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    diner_id BIGINT NOT NULL,
    card_id BIGINT NOT NULL,
    needed SMALLINT NOT NULL,
    reward TEXT NOT NULL,
    valid_days BIGINT NOT NULL,
    stamps SMALLINT NOT NULL,
    begun_at BIGINT NOT NULL,
    voucher_id BIGINT,
    CHECK (stamps BETWEEN 1 AND needed),
    INDEX held_cards_of_diner (diner_id, voucher_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (card_id) REFERENCES stamp_cards (id),
    FOREIGN KEY (voucher_id) REFERENCES vouchers (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
