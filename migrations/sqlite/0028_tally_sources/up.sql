INSERT INTO source_tallies (lottery_id, source, entrants)
SELECT lottery_id, source, COUNT(*) FROM entries JOIN lotteries ON lotteries.id = lottery_id
WHERE closed_at IS NOT NULL AND standing = 0 GROUP BY lottery_id, source;
