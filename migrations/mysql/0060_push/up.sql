CREATE TABLE IF NOT EXISTS push_subscriptions (
    session_id BIGINT PRIMARY KEY,
    diner_id BIGINT NOT NULL,
    endpoint_digest BIGINT NOT NULL UNIQUE,
    endpoint TEXT NOT NULL,
    p256dh VARCHAR(100) NOT NULL,
    auth VARCHAR(30) NOT NULL,
    INDEX subscriptions_of_diner (diner_id),
    FOREIGN KEY (session_id) REFERENCES sessions (id) ON DELETE CASCADE,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS push_topics_off (
    diner_id BIGINT NOT NULL,
    topic SMALLINT NOT NULL,
    PRIMARY KEY (diner_id, topic),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS push_pauses (
    service  BIGINT PRIMARY KEY,
    began_at BIGINT NOT NULL,
    ends_at  BIGINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
