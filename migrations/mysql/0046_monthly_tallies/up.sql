CREATE TABLE IF NOT EXISTS monthly_tallies (
    month BIGINT NOT NULL,
    place_id BIGINT NOT NULL,
    source SMALLINT NOT NULL,
    figure SMALLINT NOT NULL,
    total BIGINT NOT NULL,
    PRIMARY KEY (month, place_id, source, figure)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;
