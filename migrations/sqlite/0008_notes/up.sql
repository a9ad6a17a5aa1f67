CREATE TABLE notes (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    author_id   INTEGER NOT NULL REFERENCES diners (id),
    -- The place that it is about.
    place_id    INTEGER REFERENCES diners (id),
    -- A place whose manager has taken it off their page.
    off_page_of INTEGER REFERENCES diners (id),
    audience    INTEGER NOT NULL CHECK (audience IN (0, 1)),
    is_pinned   INTEGER NOT NULL DEFAULT 0,
    created_at  INTEGER NOT NULL,
    edited_at   INTEGER,
    body        TEXT NOT NULL,
    -- JSON: each photo's description, and its two sizes' ids in photo_files.
    photos      TEXT NOT NULL
) STRICT;
CREATE INDEX notes_of_author ON notes (author_id, id, audience);
CREATE INDEX notes_about_place ON notes (place_id, id);
CREATE INDEX pinned_notes ON notes (author_id, is_pinned);

CREATE TABLE photo_files (
    id   TEXT PRIMARY KEY,
    jpeg BLOB NOT NULL
) STRICT;

-- Files that were stored for a note that has not been written yet, and may never be.
CREATE TABLE loose_photos (
    file_id    TEXT PRIMARY KEY REFERENCES photo_files (id),
    expires_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- One row for each pair, kept through unlikes. A deleted note's rows go later, in batches, so note_id is no foreign key.
CREATE TABLE likes (
    note_id  INTEGER NOT NULL,
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    is_valid INTEGER NOT NULL,
    liked_at INTEGER NOT NULL,
    PRIMARY KEY (note_id, diner_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX likes_of_note ON likes (note_id, is_valid, liked_at, diner_id);
CREATE INDEX likes_of_diner ON likes (diner_id, is_valid);

CREATE TABLE weekly_letters (
    diner_id INTEGER PRIMARY KEY REFERENCES diners (id),
    -- Every letter holds it, and it can only unsubscribe, so it is kept as it is.
    token    TEXT NOT NULL UNIQUE,
    -- NULL once they have unsubscribed.
    due_at   INTEGER
) STRICT;
CREATE INDEX letters_by_time ON weekly_letters (due_at);

-- Only those that wait for an admin. One without a note is about the diner.
CREATE TABLE reports (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    reporter_id INTEGER NOT NULL REFERENCES diners (id),
    diner_id    INTEGER NOT NULL REFERENCES diners (id),
    note_id     INTEGER REFERENCES notes (id) ON DELETE CASCADE,
    reason      TEXT NOT NULL,
    -- The note or the bio as it read then.
    quote       TEXT NOT NULL,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX reports_by_reporter ON reports (reporter_id);
CREATE INDEX reports_of_diner ON reports (diner_id);
CREATE INDEX reports_of_note ON reports (note_id);

-- What a diner is told when an admin removes something.
CREATE TABLE removals (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id INTEGER NOT NULL REFERENCES diners (id),
    thing    INTEGER NOT NULL,
    reason   TEXT NOT NULL,
    quote    TEXT NOT NULL
) STRICT;
CREATE INDEX removals_of_diner ON removals (diner_id);
