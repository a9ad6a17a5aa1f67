-- A lottery that was cancelled before it opened keeps its opening time, which keeps it off the lists.
UPDATE lotteries SET opens_at = CASE WHEN cancelled_at < json_extract(plan, '$.opens_at') THEN json_extract(plan, '$.opens_at') END
WHERE state = 4;
