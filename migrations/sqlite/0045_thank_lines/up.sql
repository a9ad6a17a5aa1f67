-- How far a lottery's thank-yous have got.
CREATE TABLE thank_lines (
    lottery_id INTEGER PRIMARY KEY REFERENCES lotteries (id),
    -- How many in the line have been looked at.
    passed     INTEGER NOT NULL,
    given      INTEGER NOT NULL
) STRICT;
