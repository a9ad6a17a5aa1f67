-- Those who wait to follow a diner who approves her fans.
CREATE TABLE fan_requests (
    star_id    INTEGER NOT NULL REFERENCES diners (id),
    fan_id     INTEGER NOT NULL REFERENCES diners (id),
    created_at INTEGER NOT NULL,
    PRIMARY KEY (star_id, fan_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX requests_by_time ON fan_requests (star_id, created_at, fan_id);
CREATE INDEX requests_of_fan ON fan_requests (fan_id);

ALTER TABLE diners ADD approves_fans INTEGER NOT NULL DEFAULT 0;
