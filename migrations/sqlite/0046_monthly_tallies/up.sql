-- Totals that name no diner, and so outlive deleted accounts.
CREATE TABLE monthly_tallies (
    -- Months since the year 0.
    month    INTEGER NOT NULL,
    -- 0 for no place.
    place_id INTEGER NOT NULL,
    source   INTEGER NOT NULL,
    figure   INTEGER NOT NULL,
    total    INTEGER NOT NULL,
    PRIMARY KEY (month, place_id, source, figure)
) STRICT, WITHOUT ROWID;
