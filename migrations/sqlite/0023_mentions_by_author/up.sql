CREATE INDEX mentions_by_author ON notes (place_id, author_id, id, audience, off_page_of) WHERE place_id IS NOT NULL;
