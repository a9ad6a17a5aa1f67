-- SQLite has indexes of trigrams instead. This keeps the two databases' versions in step.
SELECT 0;
