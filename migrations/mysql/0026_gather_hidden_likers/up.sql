INSERT INTO hidden_likers
SELECT id FROM diners WHERE status > 0 AND EXISTS (SELECT 1 FROM likes WHERE diner_id = diners.id AND is_valid = 1);

-- Redis has taken them out of the notes' sets. It rebuilds when its position's stamp is not the log's.
UPDATE change_log SET stamp = CASE WHEN stamp > 0 THEN stamp - 1 ELSE stamp + 1 END;
