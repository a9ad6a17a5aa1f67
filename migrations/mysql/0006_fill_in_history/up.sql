UPDATE lotteries SET cancelled_at = (
    SELECT MAX(created_at) FROM audit_log WHERE act = 'audit-cancelled' AND lottery_id = lotteries.id
) WHERE cancel_reason IS NOT NULL;

-- Purpose 1 stood for every link that sets a password. One that an admin made was logged at the same moment,
-- a day before its expiry, and becomes purpose 4.
UPDATE links SET issued_by = (
    SELECT MAX(actor_id) FROM audit_log
    WHERE act = 'audit-reset-link' AND audit_log.diner_id = links.diner_id
      AND audit_log.created_at + 86400000000 = links.expires_at
) WHERE purpose = 1;
UPDATE links SET purpose = 4 WHERE issued_by IS NOT NULL;

-- Names are searched in a plainer form, which SQL cannot work out.
INSERT INTO jobs (kind, payload, due_at)
SELECT 'refresh_search_keys', '{"after":0}', 0 FROM diners LIMIT 1;
