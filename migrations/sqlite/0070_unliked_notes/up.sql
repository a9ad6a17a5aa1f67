-- A new note has 0 until its first like. Nothing looks into whether the older ones have any.
ALTER TABLE notes ADD may_have_likes INTEGER NOT NULL DEFAULT 1;
