CREATE TABLE vouchers (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    code       TEXT NOT NULL UNIQUE,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    -- Who gave it: a place, or the person who hosted a lottery.
    place_id   INTEGER NOT NULL REFERENCES diners (id),
    -- JSON: the ids of the other places that take it.
    also_at    TEXT NOT NULL,
    gift       TEXT NOT NULL,
    -- Set for a thank-you.
    lottery_id INTEGER REFERENCES lotteries (id),
    -- A digest of the mailbox that a thank-you's holder had.
    mailbox    INTEGER,
    created_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    -- Null once the reminder has been dealt with.
    remind_at  INTEGER,
    is_void    INTEGER NOT NULL DEFAULT 0,
    used_at    INTEGER,
    used_by    INTEGER REFERENCES diners (id),
    UNIQUE (lottery_id, diner_id)
) STRICT;
CREATE INDEX vouchers_of_diner ON vouchers (diner_id, expires_at);
CREATE INDEX vouchers_of_mailbox ON vouchers (mailbox, expires_at);
CREATE INDEX vouchers_to_remind ON vouchers (remind_at);
