CREATE TABLE IF NOT EXISTS announcements (
    note_id BIGINT PRIMARY KEY,
    place_id BIGINT NOT NULL,
    due_at BIGINT NOT NULL,
    has_begun BOOLEAN NOT NULL DEFAULT 0,
    is_stopped BOOLEAN NOT NULL DEFAULT 0,
    told BIGINT NOT NULL DEFAULT 0,
    mailed BIGINT NOT NULL DEFAULT 0,
    pushed BIGINT NOT NULL DEFAULT 0,
    opened BIGINT NOT NULL DEFAULT 0,
    unsubscribed BIGINT NOT NULL DEFAULT 0,
    INDEX announcements_of_place (place_id, due_at),
    FOREIGN KEY (note_id) REFERENCES notes (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS announcement_marks (
    diner_id BIGINT NOT NULL,
    note_id BIGINT NOT NULL,
    mark SMALLINT NOT NULL,
    made_at BIGINT NOT NULL,
    PRIMARY KEY (diner_id, note_id, mark),
    INDEX marks_by_time (made_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS mutes (
    diner_id BIGINT NOT NULL,
    place_id BIGINT NOT NULL,
    PRIMARY KEY (diner_id, place_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
