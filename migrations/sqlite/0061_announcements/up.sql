CREATE TABLE announcements (
    note_id      INTEGER PRIMARY KEY REFERENCES notes (id),
    place_id     INTEGER NOT NULL,
    due_at       INTEGER NOT NULL,
    has_begun    INTEGER NOT NULL DEFAULT 0,
    is_stopped   INTEGER NOT NULL DEFAULT 0,
    -- How many fans.
    told         INTEGER NOT NULL DEFAULT 0,
    mailed       INTEGER NOT NULL DEFAULT 0,
    pushed       INTEGER NOT NULL DEFAULT 0,
    opened       INTEGER NOT NULL DEFAULT 0,
    unsubscribed INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX announcements_of_place ON announcements (place_id, due_at);

-- What has come of an announcement for one fan. A row outlasts its note, or deleting notes would lift the weekly limit.
CREATE TABLE announcement_marks (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    note_id  INTEGER NOT NULL,
    mark     INTEGER NOT NULL,
    made_at  INTEGER NOT NULL,
    PRIMARY KEY (diner_id, note_id, mark)
) STRICT, WITHOUT ROWID;
CREATE INDEX marks_by_time ON announcement_marks (made_at);

CREATE TABLE mutes (
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    place_id INTEGER NOT NULL REFERENCES diners (id),
    PRIMARY KEY (diner_id, place_id)
) STRICT, WITHOUT ROWID;
