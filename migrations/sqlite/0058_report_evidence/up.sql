ALTER TABLE reports ADD reply_id INTEGER;
-- JSON: the note's photos as they were then, which the report holds. Null in an earlier report.
ALTER TABLE reports ADD photos TEXT;
CREATE INDEX reports_of_reply ON reports (reply_id);

-- When the removed note or reply was written.
ALTER TABLE removals ADD written_at INTEGER;
