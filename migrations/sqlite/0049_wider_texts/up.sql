-- SQLite's text has no length. This keeps the two databases' versions in step.
SELECT 1;
