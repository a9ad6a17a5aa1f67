-- Search keys now have Chinese in one script.
INSERT INTO jobs (kind, payload, due_at)
SELECT 'refresh_search_keys', '{"after":0}', 0 FROM diners LIMIT 1;
INSERT INTO jobs (kind, payload, due_at)
SELECT 'index_notes', '{"after":0}', 0 FROM notes LIMIT 1;
