CREATE TABLE IF NOT EXISTS saved_notes (
    diner_id BIGINT NOT NULL,
    note_id BIGINT NOT NULL,
    saved_at BIGINT NOT NULL,
    PRIMARY KEY (diner_id, note_id),
    INDEX saved_by_time (diner_id, saved_at, note_id),
    INDEX savers_of_note (note_id),
    FOREIGN KEY (diner_id) REFERENCES diners (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
