-- The SQLite migration of the same name explains the columns. MySQL cannot roll back a CREATE TABLE,
-- so every statement here is safe to run again. The binary collation compares as SQLite does.

-- Every write transaction locks this row first. SQLite does the same with BEGIN IMMEDIATE.
CREATE TABLE IF NOT EXISTS write_lock (
    id BIGINT PRIMARY KEY
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
INSERT IGNORE INTO write_lock VALUES (1);

CREATE TABLE IF NOT EXISTS change_log (
    seq BIGINT PRIMARY KEY,
    stamp BIGINT NOT NULL,
    changes MEDIUMTEXT NOT NULL,
    created_at BIGINT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
INSERT IGNORE INTO change_log VALUES (0, FLOOR(RAND() * 1e18), '', 0);

CREATE TABLE IF NOT EXISTS site_settings (
    name VARCHAR(64) PRIMARY KEY,
    value TEXT NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS pictures (
    id VARCHAR(64) PRIMARY KEY,
    jpeg MEDIUMBLOB NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS diners (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    handle VARCHAR(30) NOT NULL,
    handle_key VARCHAR(30) NOT NULL UNIQUE,
    name VARCHAR(50) NOT NULL,
    name_key VARCHAR(150) NOT NULL,
    bio VARCHAR(500) NOT NULL DEFAULT '',
    avatar VARCHAR(64),
    status SMALLINT NOT NULL DEFAULT 0 CHECK (status IN (0, 1, 2)),
    role SMALLINT NOT NULL DEFAULT 0 CHECK (role IN (0, 1, 2)),
    hides_lists BOOLEAN NOT NULL DEFAULT FALSE,
    is_suggestible BOOLEAN NOT NULL DEFAULT TRUE,
    password_hash VARCHAR(255),
    email VARCHAR(254),
    language VARCHAR(16) NOT NULL DEFAULT 'en',
    created_at BIGINT NOT NULL,
    INDEX diners_by_name (name_key),
    INDEX diners_by_status (status),
    INDEX diners_by_role (role),
    INDEX diners_by_privacy (hides_lists),
    INDEX diners_by_time (created_at),
    INDEX diners_by_email (email),
    FOREIGN KEY (avatar) REFERENCES pictures (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS sessions (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    token_hash VARCHAR(64) NOT NULL UNIQUE,
    diner_id BIGINT NOT NULL,
    browser VARCHAR(255) NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS links (
    token_hash VARCHAR(64) PRIMARY KEY,
    purpose SMALLINT NOT NULL,
    diner_id BIGINT,
    email VARCHAR(254),
    expires_at BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS follows (
    diner_id BIGINT NOT NULL,
    follow_diner_id BIGINT NOT NULL,
    is_valid BOOLEAN NOT NULL,
    is_dated BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL,
    PRIMARY KEY (diner_id, follow_diner_id),
    INDEX follows_of_diner (diner_id, is_valid, updated_at, follow_diner_id),
    INDEX fans_of_diner (follow_diner_id, is_valid, updated_at, diner_id, is_dated),
    INDEX follows_by_time (updated_at, is_valid, is_dated),
    CHECK (diner_id <> follow_diner_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (follow_diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS blocks (
    diner_id BIGINT NOT NULL,
    blocked_id BIGINT NOT NULL,
    PRIMARY KEY (diner_id, blocked_id),
    INDEX blocks_by_blocked (blocked_id, diner_id),
    CHECK (diner_id <> blocked_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (blocked_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS dismissals (
    diner_id BIGINT NOT NULL,
    dismissed_id BIGINT NOT NULL,
    PRIMARY KEY (diner_id, dismissed_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (dismissed_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS lotteries (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    state SMALLINT NOT NULL CHECK (state BETWEEN 0 AND 4),
    plan MEDIUMTEXT NOT NULL,
    host_id BIGINT NOT NULL,
    closes_at BIGINT NOT NULL,
    photo VARCHAR(64),
    rules MEDIUMTEXT,
    secret VARCHAR(64),
    published_at BIGINT,
    closed_at BIGINT,
    entrant_count BIGINT,
    entrants_sha256 VARCHAR(64),
    notified_through BIGINT,
    cancel_reason TEXT,
    INDEX lotteries_by_state (state, closes_at),
    INDEX lotteries_by_close (closes_at),
    INDEX lotteries_by_host (host_id, closes_at),
    INDEX lotteries_to_notify (notified_through),
    CHECK ((state = 0) = (rules IS NULL)),
    FOREIGN KEY (host_id) REFERENCES diners (id),
    FOREIGN KEY (photo) REFERENCES pictures (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS entries (
    lottery_id BIGINT NOT NULL,
    diner_id BIGINT NOT NULL,
    standing SMALLINT NOT NULL,
    wants_mail BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (lottery_id, diner_id),
    INDEX entrants_of_lottery (lottery_id, standing, created_at, diner_id),
    INDEX entries_of_diner (diner_id, created_at, lottery_id, standing),
    INDEX entries_by_time (created_at),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS entrant_lists (
    lottery_id BIGINT NOT NULL,
    part BIGINT NOT NULL,
    ids MEDIUMTEXT NOT NULL,
    PRIMARY KEY (lottery_id, part),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS draws (
    lottery_id BIGINT PRIMARY KEY,
    proof MEDIUMTEXT NOT NULL,
    revealed BIGINT NOT NULL,
    drawn_at BIGINT NOT NULL,
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS awards (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    lottery_id BIGINT NOT NULL,
    prize BIGINT NOT NULL,
    diner_id BIGINT NOT NULL,
    code VARCHAR(16) NOT NULL UNIQUE,
    is_held BOOLEAN NOT NULL,
    created_at BIGINT NOT NULL,
    deadline BIGINT NOT NULL,
    claimed_at BIGINT,
    claimed_by BIGINT,
    mail_due_at BIGINT,
    UNIQUE (lottery_id, prize, diner_id),
    INDEX awards_to_mail (mail_due_at),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (claimed_by) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS notifications (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    diner_id BIGINT NOT NULL,
    kind SMALLINT NOT NULL,
    fan_id BIGINT,
    lottery_id BIGINT,
    created_at BIGINT NOT NULL,
    INDEX notifications_of_diner (diner_id, id),
    INDEX notifications_by_fan (fan_id, diner_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (fan_id) REFERENCES diners (id),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS notification_marks (
    diner_id BIGINT PRIMARY KEY,
    read_through BIGINT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS outbox (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    diner_id BIGINT NOT NULL,
    recipient VARCHAR(254) NOT NULL,
    subject TEXT NOT NULL,
    body TEXT NOT NULL,
    attempts BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    INDEX outbox_by_time (due_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS audit_log (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    actor_id BIGINT,
    act VARCHAR(32) NOT NULL,
    diner_id BIGINT,
    lottery_id BIGINT,
    note TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (actor_id) REFERENCES diners (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
