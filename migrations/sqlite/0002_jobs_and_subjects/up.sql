CREATE TABLE jobs (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    kind     TEXT NOT NULL,
    -- JSON, in the shape of the kind's Rust type.
    payload  TEXT NOT NULL,
    -- The diner with whose account the job is erased.
    diner_id INTEGER REFERENCES diners (id),
    attempts INTEGER NOT NULL DEFAULT 0,
    due_at   INTEGER NOT NULL
) STRICT;
CREATE INDEX jobs_by_time ON jobs (kind, due_at);
CREATE INDEX jobs_by_diner ON jobs (diner_id) WHERE diner_id IS NOT NULL;

-- SQLite cannot drop a foreign key, so the table is made anew.
ALTER TABLE notifications RENAME TO old_notifications;
CREATE TABLE notifications (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    kind       INTEGER NOT NULL,
    -- Who caused it.
    actor_id   INTEGER REFERENCES diners (id),
    -- What it is about: an id in the table that the kind implies.
    subject_id INTEGER,
    created_at INTEGER NOT NULL,
    -- It has been shown. Those up to the diner's row in notification_marks count as read too.
    is_read    INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO sqlite_sequence SELECT 'notifications', seq FROM sqlite_sequence WHERE name = 'old_notifications';
INSERT INTO notifications SELECT id, diner_id, kind, fan_id, lottery_id, created_at, 0 FROM old_notifications;
DROP TABLE old_notifications;
CREATE INDEX notifications_of_diner ON notifications (diner_id);
CREATE INDEX notifications_unread ON notifications (diner_id, is_read);
CREATE INDEX notifications_by_actor ON notifications (actor_id, diner_id);
CREATE INDEX notifications_by_subject ON notifications (subject_id, diner_id);

CREATE INDEX dismissals_by_dismissed ON dismissals (dismissed_id);
CREATE INDEX audit_log_by_diner ON audit_log (diner_id);
