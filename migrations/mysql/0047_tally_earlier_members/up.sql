-- Those who joined, or agreed to offers, before there were tallies. Their place is not known, and their month is UTC's.
INSERT INTO monthly_tallies (month, place_id, source, figure, total)
SELECT month, 0, 0, figure, COUNT(*) FROM (
    SELECT figure, YEAR('1970-01-01' + INTERVAL (at DIV 1000000) SECOND) * 12
               + MONTH('1970-01-01' + INTERVAL (at DIV 1000000) SECOND) - 1 AS month
    FROM (
        SELECT 0 AS figure, created_at AS at FROM diners WHERE imported_at IS NULL AND is_place = 0 AND role = 0 AND status < 2
        UNION ALL SELECT 0, accepted_at FROM invitations WHERE accepted_at IS NOT NULL
        UNION ALL SELECT 1, decided_at FROM offer_consents WHERE agrees = 1 AND source <> 2
    ) AS earlier
) AS dated
GROUP BY month, figure;
