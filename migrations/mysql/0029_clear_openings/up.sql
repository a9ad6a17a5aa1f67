-- Kind 7 says that a lottery has opened, and state 1 is open.
INSERT INTO jobs (kind, payload, due_at)
SELECT 'clear_openings', JSON_OBJECT('lottery', id, 'after', 0), 0 FROM lotteries
WHERE state > 1 AND EXISTS (SELECT 1 FROM notifications WHERE subject_id = lotteries.id AND kind = 7);
