-- How many of a closed lottery's entrants came by each kind of link.
CREATE TABLE source_tallies (
    lottery_id INTEGER NOT NULL REFERENCES lotteries (id),
    source     INTEGER NOT NULL,
    entrants   INTEGER NOT NULL,
    PRIMARY KEY (lottery_id, source)
) STRICT, WITHOUT ROWID;

DROP INDEX fans_of_diner;
CREATE INDEX fans_of_diner ON follows (follow_diner_id, is_valid, updated_at, diner_id, is_dated, created_at);
INSERT INTO sqlite_stat1 VALUES ('follows', 'fans_of_diner', '10000000 1000000 1000000 1 1 1 1');
ANALYZE sqlite_schema;
