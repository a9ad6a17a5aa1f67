-- A lottery that was cancelled before it opened keeps its opening time, which keeps it off the lists.
UPDATE lotteries SET opens_at = CASE
    WHEN JSON_TYPE(JSON_EXTRACT(plan, '$.opens_at')) LIKE '%INTEGER' THEN CASE
        WHEN cancelled_at < CAST(JSON_EXTRACT(plan, '$.opens_at') AS SIGNED)
        THEN CAST(JSON_EXTRACT(plan, '$.opens_at') AS SIGNED)
    END
END
WHERE state = 4;
