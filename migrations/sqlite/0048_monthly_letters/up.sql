-- Admins and managers who have asked for the figures by mail.
CREATE TABLE monthly_letters (
    diner_id INTEGER PRIMARY KEY REFERENCES diners (id),
    -- The next one to be told of.
    month    INTEGER NOT NULL,
    due_at   INTEGER NOT NULL
) STRICT;
