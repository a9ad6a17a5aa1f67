-- The column's check allowed only two audiences, and goes only with the column.
ALTER TABLE notes ADD readership INTEGER NOT NULL DEFAULT 0;
UPDATE notes SET readership = audience WHERE audience <> 0;
DROP INDEX notes_of_author;
DROP INDEX mentions_by_author;
ALTER TABLE notes DROP audience;
ALTER TABLE notes RENAME readership TO audience;
CREATE INDEX notes_of_author ON notes (author_id, id, audience);
CREATE INDEX mentions_by_author ON notes (place_id, author_id, id, audience, off_page_of) WHERE place_id IS NOT NULL;
