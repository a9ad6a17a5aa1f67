INSERT INTO jobs (kind, payload, due_at)
SELECT 'index_notes', '{"after":0}', 0 FROM notes LIMIT 1;
