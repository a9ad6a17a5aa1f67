-- Until the close, a lottery's extra chances leave out those of hidden entrants.
UPDATE lotteries SET extra_chances = extra_chances - (
    SELECT COALESCE(SUM(entries.chances - 1), 0) FROM entries JOIN diners ON diners.id = entries.diner_id
    WHERE entries.lottery_id = lotteries.id AND entries.standing = 0 AND diners.status > 0
) WHERE closed_at IS NULL AND extra_chances > 0;
