CREATE INDEX notes_taken_off ON notes (off_page_of, id) WHERE off_page_of IS NOT NULL;
