-- A browser's, for as long as it stays signed in.
CREATE TABLE push_subscriptions (
    session_id      INTEGER PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
    diner_id        INTEGER NOT NULL REFERENCES diners (id),
    endpoint_digest INTEGER NOT NULL UNIQUE,
    endpoint        TEXT NOT NULL,
    p256dh          TEXT NOT NULL,
    auth            TEXT NOT NULL
) STRICT;
CREATE INDEX subscriptions_of_diner ON push_subscriptions (diner_id);

CREATE TABLE push_topics_off (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    topic    INTEGER NOT NULL,
    PRIMARY KEY (diner_id, topic)
) STRICT, WITHOUT ROWID;

-- Push services that have asked for a pause, or did not answer. Each is known by a digest of its host.
CREATE TABLE push_pauses (
    service  INTEGER PRIMARY KEY,
    began_at INTEGER NOT NULL,
    ends_at  INTEGER NOT NULL
) STRICT;
