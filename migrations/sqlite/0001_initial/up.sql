-- Times are microseconds since 1970, UTC. The Rust enums in the owning features name the small numbers.

CREATE TABLE change_log (
    seq        INTEGER PRIMARY KEY,
    stamp      INTEGER NOT NULL,
    changes    TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
INSERT INTO change_log VALUES (0, random(), '', 0);

CREATE TABLE site_settings (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE pictures (
    id   TEXT PRIMARY KEY,
    jpeg BLOB NOT NULL
) STRICT;

CREATE TABLE diners (
    id              INTEGER PRIMARY KEY AUTOINCREMENT CHECK (id > 0),
    handle          TEXT NOT NULL,
    handle_key      TEXT NOT NULL UNIQUE,
    name            TEXT NOT NULL,
    name_key        TEXT NOT NULL,
    bio             TEXT NOT NULL DEFAULT '',
    avatar          TEXT REFERENCES pictures (id),
    status          INTEGER NOT NULL DEFAULT 0 CHECK (status IN (0, 1, 2)),
    role            INTEGER NOT NULL DEFAULT 0 CHECK (role IN (0, 1, 2)),
    hides_lists     INTEGER NOT NULL DEFAULT 0,
    is_suggestible  INTEGER NOT NULL DEFAULT 1,
    password_hash   TEXT,
    email           TEXT,
    language        TEXT NOT NULL DEFAULT 'en',
    created_at      INTEGER NOT NULL
) STRICT;
CREATE INDEX diners_by_name ON diners (name_key);
CREATE INDEX diners_by_status ON diners (status);
CREATE INDEX diners_by_role ON diners (role);
CREATE INDEX diners_by_privacy ON diners (hides_lists);
CREATE INDEX diners_by_time ON diners (created_at);
CREATE INDEX diners_by_email ON diners (email) WHERE email IS NOT NULL;
CREATE INDEX diners_by_avatar ON diners (avatar) WHERE avatar IS NOT NULL;

CREATE TABLE sessions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    token_hash TEXT NOT NULL UNIQUE,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    browser    TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_by_diner ON sessions (diner_id);

CREATE TABLE links (
    token_hash TEXT PRIMARY KEY,
    purpose    INTEGER NOT NULL,
    diner_id   INTEGER REFERENCES diners (id),
    email      TEXT,
    expires_at INTEGER NOT NULL
) STRICT;
CREATE INDEX links_by_diner ON links (diner_id);

CREATE TABLE follows (
    diner_id        INTEGER NOT NULL REFERENCES diners (id),
    follow_diner_id INTEGER NOT NULL REFERENCES diners (id),
    is_valid        INTEGER NOT NULL,
    -- False for a row imported with no date: its times only keep the file's order.
    is_dated        INTEGER NOT NULL,
    created_at      INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL,
    PRIMARY KEY (diner_id, follow_diner_id),
    CHECK (diner_id <> follow_diner_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX follows_of_diner ON follows (diner_id, is_valid, updated_at, follow_diner_id);
CREATE INDEX fans_of_diner ON follows (follow_diner_id, is_valid, updated_at, diner_id, is_dated);
CREATE INDEX follows_by_time ON follows (updated_at, is_valid) WHERE is_dated;

CREATE TABLE blocks (
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    blocked_id INTEGER NOT NULL REFERENCES diners (id),
    PRIMARY KEY (diner_id, blocked_id),
    CHECK (diner_id <> blocked_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX blocks_by_blocked ON blocks (blocked_id, diner_id);

CREATE TABLE dismissals (
    diner_id     INTEGER NOT NULL REFERENCES diners (id),
    dismissed_id INTEGER NOT NULL REFERENCES diners (id),
    PRIMARY KEY (diner_id, dismissed_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE lotteries (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    state            INTEGER NOT NULL CHECK (state BETWEEN 0 AND 4),
    -- JSON: what the organiser filled in.
    plan             TEXT NOT NULL,
    host_id          INTEGER NOT NULL REFERENCES diners (id),
    closes_at        INTEGER NOT NULL,
    photo            TEXT REFERENCES pictures (id),
    -- rules.json, byte for byte.
    rules            TEXT,
    secret           TEXT,
    published_at     INTEGER,
    closed_at        INTEGER,
    entrant_count    INTEGER,
    entrants_sha256  TEXT,
    -- The last entrant told of the close; null once all have been.
    notified_through INTEGER,
    cancel_reason    TEXT,
    CHECK ((state = 0) = (rules IS NULL))
) STRICT;
CREATE INDEX lotteries_by_state ON lotteries (state, closes_at);
CREATE INDEX lotteries_by_close ON lotteries (closes_at);
CREATE INDEX lotteries_by_host ON lotteries (host_id, closes_at);
CREATE INDEX lotteries_to_notify ON lotteries (notified_through);

CREATE TABLE entries (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    -- 0 while the entry stands; otherwise why it was left out at the close.
    standing   INTEGER NOT NULL,
    wants_mail INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    PRIMARY KEY (lottery_id, diner_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX entrants_of_lottery ON entries (lottery_id, standing, created_at, diner_id);
CREATE INDEX entries_of_diner ON entries (diner_id, created_at, lottery_id, standing);
CREATE INDEX entries_by_time ON entries (created_at);

-- entrants.txt, byte for byte, in parts that fit any server's packet limit.
CREATE TABLE entrant_lists (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    part       INTEGER NOT NULL,
    ids        TEXT NOT NULL,
    PRIMARY KEY (lottery_id, part)
) STRICT;

-- The key is what gives a lottery one result.
CREATE TABLE draws (
    lottery_id INTEGER PRIMARY KEY REFERENCES lotteries (id),
    -- proof.json, which stays private until every prize is revealed.
    proof      TEXT NOT NULL,
    -- One bit for each prize.
    revealed   INTEGER NOT NULL,
    drawn_at   INTEGER NOT NULL
) STRICT;

-- A row appears only when its winner is revealed, so no query on this table can leak one early.
CREATE TABLE awards (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    lottery_id  INTEGER NOT NULL REFERENCES lotteries (id),
    prize       INTEGER NOT NULL,
    diner_id    INTEGER NOT NULL REFERENCES diners (id),
    code        TEXT NOT NULL UNIQUE,
    is_held     INTEGER NOT NULL,
    created_at  INTEGER NOT NULL,
    deadline    INTEGER NOT NULL,
    claimed_at  INTEGER,
    claimed_by  INTEGER REFERENCES diners (id),
    mail_due_at INTEGER,
    UNIQUE (lottery_id, prize, diner_id)
) STRICT;
CREATE INDEX awards_of_diner ON awards (diner_id);
CREATE INDEX awards_to_mail ON awards (mail_due_at);

CREATE TABLE notifications (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    kind       INTEGER NOT NULL,
    fan_id     INTEGER REFERENCES diners (id),
    lottery_id INTEGER REFERENCES lotteries (id),
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX notifications_of_diner ON notifications (diner_id);
CREATE INDEX notifications_by_fan ON notifications (fan_id, diner_id);

CREATE TABLE notification_marks (
    diner_id     INTEGER PRIMARY KEY REFERENCES diners (id),
    read_through INTEGER NOT NULL
) STRICT;

CREATE TABLE outbox (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id  INTEGER NOT NULL REFERENCES diners (id),
    recipient TEXT NOT NULL,
    subject   TEXT NOT NULL,
    body      TEXT NOT NULL,
    attempts  INTEGER NOT NULL,
    due_at    INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_by_time ON outbox (due_at);

CREATE TABLE audit_log (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    -- Null for the timer and the command line.
    actor_id   INTEGER REFERENCES diners (id),
    act        TEXT NOT NULL,
    diner_id   INTEGER REFERENCES diners (id),
    lottery_id INTEGER,
    note       TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;

-- Fixed statistics, never refreshed. They describe the worst case, a diner with a million fans or a lottery
-- with a million entrants, so the planner never walks such a list to find a few rows. Averages would hide it.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1 VALUES
    ('follows', 'follows', '10000000 10000 1'),
    ('follows', 'follows_of_diner', '10000000 10000 10000 1 1'),
    ('follows', 'fans_of_diner', '10000000 1000000 1000000 1 1 1'),
    ('follows', 'follows_by_time', '10000000 1 1'),
    ('entries', 'entries', '10000000 1000000 1'),
    ('entries', 'entrants_of_lottery', '10000000 1000000 900000 1 1'),
    ('entries', 'entries_of_diner', '10000000 10 1 1 1'),
    ('entries', 'entries_by_time', '10000000 1'),
    ('diners', 'diners_by_status', '1000000 300000'),
    ('diners', 'diners_by_privacy', '1000000 100000');
ANALYZE sqlite_schema;
