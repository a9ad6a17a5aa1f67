-- Everything that was waiting in one of the older queues becomes a job.

INSERT INTO jobs (kind, payload, diner_id, attempts, due_at)
SELECT 'send_letter', JSON_OBJECT('diner', diner_id, 'to', recipient, 'subject', subject, 'body', body),
       diner_id, attempts, due_at
FROM outbox ORDER BY id;

INSERT INTO jobs (kind, payload, due_at)
SELECT 'mail_winner', JSON_OBJECT('award', id), mail_due_at
FROM awards WHERE mail_due_at IS NOT NULL;

-- State 4 is cancelled.
INSERT INTO jobs (kind, payload, due_at)
SELECT 'notify_entrants',
       JSON_OBJECT('lottery', id, 'after', notified_through,
                   'announcement', CASE state WHEN 4 THEN 'cancelled' ELSE 'closed' END),
       0
FROM lotteries WHERE notified_through IS NOT NULL;

-- State 2 is closed, and not yet drawn.
INSERT INTO jobs (kind, payload, due_at)
SELECT 'draw_lottery', JSON_OBJECT('lottery', id), 0
FROM lotteries WHERE state = 2 AND plan LIKE '%"auto_draw":true%';

-- The setting is a JSON list of deleted diners' ids, such as [3,17].
INSERT INTO jobs (kind, payload, due_at)
SELECT 'sweep_diner', JSON_OBJECT('diner', diners.id), 0
FROM diners JOIN site_settings ON site_settings.name = 'diners_to_sweep'
WHERE diners.status = 2
  AND INSTR(REPLACE(REPLACE(site_settings.value, '[', ','), ']', ','), CONCAT(',', diners.id, ',')) > 0;
DELETE FROM site_settings WHERE name = 'diners_to_sweep';
