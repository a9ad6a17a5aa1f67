CREATE TABLE replies (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    note_id    INTEGER NOT NULL REFERENCES notes (id),
    writer_id  INTEGER NOT NULL REFERENCES diners (id),
    body       TEXT NOT NULL,
    -- The note's, when this was written.
    audience   INTEGER NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX replies_to_note ON replies (note_id, id);
CREATE INDEX replies_of_writer ON replies (writer_id, id);

-- Who may reply. At 0, which earlier notes get, nobody may.
ALTER TABLE notes ADD repliers INTEGER NOT NULL DEFAULT 0;
-- Those that are hidden too.
ALTER TABLE notes ADD reply_count INTEGER NOT NULL DEFAULT 0;
