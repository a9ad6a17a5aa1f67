-- The last failure of each letter that has not gone out.
CREATE TABLE mail_failures (
    -- The job may have ended.
    job_id    INTEGER PRIMARY KEY,
    diner_id  INTEGER NOT NULL REFERENCES diners (id),
    subject   TEXT NOT NULL,
    reason    TEXT NOT NULL,
    failed_at INTEGER NOT NULL
) STRICT;
