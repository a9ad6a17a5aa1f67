-- Random, and new whenever a reply to the note is written or deleted.
ALTER TABLE notes ADD thread_version INTEGER NOT NULL DEFAULT 0;
