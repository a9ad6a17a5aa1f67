SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND table_name = 'notes' AND index_name = 'mentions_by_author'
), 'DO 0', 'CREATE INDEX mentions_by_author ON notes (place_id, author_id, id, audience, off_page_of)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
