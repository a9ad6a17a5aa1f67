-- An invitation used to count as mailed once it was queued.
UPDATE invitations SET mailed_at = NULL
WHERE accepted_at IS NULL
  AND diner_id IN (
      SELECT diner_id FROM mail_failures
      UNION SELECT diner_id FROM jobs WHERE kind = 'mail_link'
  );
