-- A note's text and its photos' descriptions, in the form in which they are searched.
CREATE TABLE note_words (
    id    INTEGER PRIMARY KEY REFERENCES notes (id),
    words TEXT NOT NULL
) STRICT;

CREATE VIRTUAL TABLE note_trigrams USING fts5 (
    words, content = '', columnsize = 0, detail = none, tokenize = 'trigram case_sensitive 1'
);
INSERT INTO note_trigrams (note_trigrams, rank) VALUES ('secure-delete', 1);

-- Rows of note_words are only ever inserted and deleted.
CREATE TRIGGER trigrams_of_new_words AFTER INSERT ON note_words BEGIN
    INSERT INTO note_trigrams (rowid, words) VALUES (new.id, new.words);
END;

CREATE TRIGGER trigrams_of_deleted_words AFTER DELETE ON note_words BEGIN
    INSERT INTO note_trigrams (note_trigrams, rowid, words) VALUES ('delete', old.id, old.words);
END;
