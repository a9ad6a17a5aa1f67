-- A deleted note's rows go later, in batches, so note_id is no foreign key.
CREATE TABLE saved_notes (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    note_id  INTEGER NOT NULL,
    saved_at INTEGER NOT NULL,
    PRIMARY KEY (diner_id, note_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX saved_by_time ON saved_notes (diner_id, saved_at, note_id);
CREATE INDEX savers_of_note ON saved_notes (note_id);
