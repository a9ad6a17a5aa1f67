CREATE TABLE webhooks (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    url            TEXT NOT NULL,
    -- A bit for each kind of event. With none, it gets every kind.
    kinds          INTEGER NOT NULL,
    secret         TEXT NOT NULL,
    -- The one before it, which signs too until former_until.
    former_secret  TEXT NOT NULL DEFAULT '',
    former_until   INTEGER NOT NULL DEFAULT 0,
    maker_id       INTEGER NOT NULL REFERENCES diners (id),
    state          INTEGER NOT NULL DEFAULT 0,
    -- The last event that has been considered for a delivery.
    queued_through INTEGER NOT NULL,
    -- Since it last took an event: how many attempts have failed, and when the first did.
    failures       INTEGER NOT NULL DEFAULT 0,
    failing_since  INTEGER NOT NULL DEFAULT 0,
    -- Some server is sending to it.
    busy_until     INTEGER NOT NULL DEFAULT 0,
    -- After a failure.
    rests_until    INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE webhook_deliveries (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    webhook_id   INTEGER NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
    -- Null for a test.
    event_id     INTEGER REFERENCES events (id) ON DELETE CASCADE,
    queued_at    INTEGER NOT NULL,
    -- Null once it is delivered or given up.
    due_at       INTEGER,
    is_delivered INTEGER NOT NULL DEFAULT 0,
    attempts     INTEGER NOT NULL DEFAULT 0,
    tried_at     INTEGER,
    -- The last attempt's status, or why it got none.
    outcome      TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX deliveries_of_webhook ON webhook_deliveries (webhook_id, id);
CREATE INDEX deliveries_due ON webhook_deliveries (webhook_id, due_at, is_delivered);
CREATE INDEX deliveries_of_event ON webhook_deliveries (event_id);
