-- What other programs are told of. It holds ids, and no words.
CREATE TABLE events (
    -- Microseconds since 1970, or one more than the last. So a restored backup gives no id out again.
    id         INTEGER PRIMARY KEY,
    kind       INTEGER NOT NULL,
    diner_id   INTEGER REFERENCES diners (id),
    place_id   INTEGER,
    lottery_id INTEGER,
    day        INTEGER,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX events_of_diner ON events (diner_id);
