-- Kind 0 tells of a new fan.
UPDATE notifications SET is_withdrawn = 1
WHERE kind = 0 AND NOT EXISTS (
    SELECT 1 FROM follows
    WHERE follows.diner_id = notifications.actor_id AND follow_diner_id = notifications.diner_id AND is_valid = 1
);
