-- Which diners have each run of three characters in their name or handle. It holds no text of its own.
CREATE VIRTUAL TABLE diner_trigrams USING fts5 (
    keys, content = '', columnsize = 0, detail = none, tokenize = 'trigram case_sensitive 1'
);
INSERT INTO diner_trigrams (diner_trigrams, rank) VALUES ('secure-delete', 1);
INSERT INTO diner_trigrams (rowid, keys) SELECT id, concat_ws(' ', name_key, handle_key) FROM diners;

CREATE TRIGGER trigrams_of_new_diner AFTER INSERT ON diners BEGIN
    INSERT INTO diner_trigrams (rowid, keys) VALUES (new.id, concat_ws(' ', new.name_key, new.handle_key));
END;

CREATE TRIGGER trigrams_of_deleted_diner AFTER DELETE ON diners BEGIN
    INSERT INTO diner_trigrams (diner_trigrams, rowid, keys)
    VALUES ('delete', old.id, concat_ws(' ', old.name_key, old.handle_key));
END;

CREATE TRIGGER trigrams_of_renamed_diner AFTER UPDATE OF name_key, handle_key ON diners BEGIN
    INSERT INTO diner_trigrams (diner_trigrams, rowid, keys)
    VALUES ('delete', old.id, concat_ws(' ', old.name_key, old.handle_key));
    INSERT INTO diner_trigrams (rowid, keys) VALUES (new.id, concat_ws(' ', new.name_key, new.handle_key));
END;
