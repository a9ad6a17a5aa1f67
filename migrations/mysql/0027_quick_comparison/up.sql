CREATE TABLE IF NOT EXISTS source_tallies (
    lottery_id BIGINT NOT NULL,
    source SMALLINT NOT NULL,
    entrants BIGINT NOT NULL,
    PRIMARY KEY (lottery_id, source),
    FOREIGN KEY (lottery_id) REFERENCES lotteries (id)
) ENGINE InnoDB CHARACTER SET utf8mb4 COLLATE utf8mb4_bin;

SET @alteration = IF(EXISTS (
    SELECT 1 FROM information_schema.statistics
    WHERE table_schema = DATABASE() AND index_name = 'fans_of_diner' AND column_name = 'created_at'
), 'DO 0', 'ALTER TABLE follows DROP INDEX fans_of_diner,
    ADD INDEX fans_of_diner (follow_diner_id, is_valid, updated_at, diner_id, is_dated, created_at)');
PREPARE alteration FROM @alteration;
EXECUTE alteration;
