UPDATE lotteries SET is_held = 1
WHERE host_id IN (SELECT id FROM diners JOIN places ON places.diner_id = diners.id WHERE status = 1);
