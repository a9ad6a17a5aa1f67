CREATE TABLE IF NOT EXISTS webhooks (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    url TEXT NOT NULL,
    kinds BIGINT NOT NULL,
    secret VARCHAR(64) NOT NULL,
    former_secret VARCHAR(64) NOT NULL DEFAULT '',
    former_until BIGINT NOT NULL DEFAULT 0,
    maker_id BIGINT NOT NULL,
    state SMALLINT NOT NULL DEFAULT 0,
    queued_through BIGINT NOT NULL,
    failures BIGINT NOT NULL DEFAULT 0,
    failing_since BIGINT NOT NULL DEFAULT 0,
    busy_until BIGINT NOT NULL DEFAULT 0,
    rests_until BIGINT NOT NULL DEFAULT 0,
    FOREIGN KEY (maker_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS webhook_deliveries (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    webhook_id BIGINT NOT NULL,
    event_id BIGINT,
    queued_at BIGINT NOT NULL,
    due_at BIGINT,
    is_delivered BOOLEAN NOT NULL DEFAULT 0,
    attempts BIGINT NOT NULL DEFAULT 0,
    tried_at BIGINT,
    outcome VARCHAR(200) NOT NULL DEFAULT '',
    INDEX deliveries_of_webhook (webhook_id, id),
    INDEX deliveries_due (webhook_id, due_at, is_delivered),
    INDEX deliveries_of_event (event_id),
    FOREIGN KEY (webhook_id) REFERENCES webhooks (id) ON DELETE CASCADE,
    FOREIGN KEY (event_id) REFERENCES events (id) ON DELETE CASCADE
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
