-- A sheet of members, from its upload until its import has ended.
CREATE TABLE member_sheets (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    encoding   TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    file       BLOB NOT NULL
) STRICT;

CREATE TABLE member_imports (
    sheet_id   INTEGER PRIMARY KEY,
    started_at INTEGER NOT NULL,
    percent    INTEGER NOT NULL,
    -- JSON, once it has ended.
    outcome    TEXT
) STRICT;
