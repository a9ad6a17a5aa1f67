CREATE TABLE IF NOT EXISTS code_batches (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    place_id BIGINT NOT NULL,
    made_by BIGINT NOT NULL,
    size BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    is_void BOOLEAN NOT NULL DEFAULT 0,
    INDEX batches_of_place (place_id, id),
    FOREIGN KEY (place_id) REFERENCES diners (id),
    FOREIGN KEY (made_by) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS place_codes (
    code BIGINT PRIMARY KEY,
    place_id BIGINT NOT NULL,
    given_by BIGINT NOT NULL,
    state SMALLINT NOT NULL DEFAULT 0,
    expires_at BIGINT NOT NULL,
    batch_id BIGINT,
    number BIGINT NOT NULL DEFAULT 0,
    session_id BIGINT,
    held_by BIGINT,
    held_until BIGINT NOT NULL DEFAULT 0,
    INDEX codes_of_batch (batch_id, state, number),
    INDEX codes_on_screen (session_id, expires_at),
    INDEX codes_by_expiry (expires_at),
    FOREIGN KEY (place_id) REFERENCES diners (id),
    FOREIGN KEY (given_by) REFERENCES diners (id),
    FOREIGN KEY (batch_id) REFERENCES code_batches (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS visits (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    diner_id BIGINT NOT NULL,
    place_id BIGINT NOT NULL,
    code BIGINT NOT NULL UNIQUE,
    day BIGINT,
    created_at BIGINT NOT NULL,
    given_by BIGINT NOT NULL,
    is_from_screen BOOLEAN NOT NULL,
    card_id BIGINT,
    UNIQUE (diner_id, day, place_id),
    INDEX visits_to_place (place_id, created_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id),
    FOREIGN KEY (given_by) REFERENCES diners (id),
    FOREIGN KEY (card_id) REFERENCES stamp_cards (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
