CREATE TABLE IF NOT EXISTS notes (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    author_id BIGINT NOT NULL,
    place_id BIGINT,
    off_page_of BIGINT,
    audience SMALLINT NOT NULL CHECK (audience IN (0, 1)),
    is_pinned BOOLEAN NOT NULL DEFAULT FALSE,
    created_at BIGINT NOT NULL,
    edited_at BIGINT,
    body TEXT NOT NULL,
    photos TEXT NOT NULL,
    INDEX notes_of_author (author_id, id, audience),
    INDEX notes_about_place (place_id, id),
    INDEX pinned_notes (author_id, is_pinned),
    FOREIGN KEY (author_id) REFERENCES diners (id),
    FOREIGN KEY (place_id) REFERENCES diners (id),
    FOREIGN KEY (off_page_of) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS photo_files (
    id VARCHAR(64) PRIMARY KEY,
    jpeg MEDIUMBLOB NOT NULL
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS loose_photos (
    file_id VARCHAR(64) PRIMARY KEY,
    expires_at BIGINT NOT NULL,
    FOREIGN KEY (file_id) REFERENCES photo_files (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS likes (
    note_id BIGINT NOT NULL,
    diner_id BIGINT NOT NULL,
    is_valid BOOLEAN NOT NULL,
    liked_at BIGINT NOT NULL,
    PRIMARY KEY (note_id, diner_id),
    INDEX likes_of_note (note_id, is_valid, liked_at, diner_id),
    INDEX likes_of_diner (diner_id, is_valid),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS weekly_letters (
    diner_id BIGINT PRIMARY KEY,
    token VARCHAR(64) NOT NULL UNIQUE,
    due_at BIGINT,
    INDEX letters_by_time (due_at),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS reports (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    reporter_id BIGINT NOT NULL,
    diner_id BIGINT NOT NULL,
    note_id BIGINT,
    reason TEXT NOT NULL,
    quote TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    FOREIGN KEY (reporter_id) REFERENCES diners (id),
    FOREIGN KEY (diner_id) REFERENCES diners (id),
    FOREIGN KEY (note_id) REFERENCES notes (id) ON DELETE CASCADE
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

CREATE TABLE IF NOT EXISTS removals (
    id BIGINT PRIMARY KEY AUTO_INCREMENT,
    diner_id BIGINT NOT NULL,
    thing SMALLINT NOT NULL,
    reason TEXT NOT NULL,
    quote TEXT NOT NULL,
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
