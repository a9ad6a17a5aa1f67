-- Random. With the id, it tells a job from one that gets the same id after a restore.
ALTER TABLE jobs ADD stamp INTEGER NOT NULL DEFAULT 0;

-- The job that would send the letter again. Older rows have none.
ALTER TABLE mail_failures ADD job_kind TEXT;
ALTER TABLE mail_failures ADD job_payload TEXT;
