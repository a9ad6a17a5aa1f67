CREATE TABLE hidden_likers (
    diner_id INTEGER PRIMARY KEY REFERENCES diners (id)
) STRICT;
