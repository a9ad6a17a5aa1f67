DROP TABLE outbox;

DROP INDEX awards_to_mail;
ALTER TABLE awards DROP COLUMN mail_due_at;

DROP INDEX lotteries_to_notify;
ALTER TABLE lotteries DROP COLUMN notified_through;
