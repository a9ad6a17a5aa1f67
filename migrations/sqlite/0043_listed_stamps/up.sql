-- What a list of members says of a member's paper card.
CREATE TABLE listed_stamps (
    diner_id INTEGER PRIMARY KEY REFERENCES diners (id),
    place_id INTEGER NOT NULL REFERENCES diners (id),
    listed   INTEGER NOT NULL,
    -- Those of them that are on her card. The rest wait until she accepts her invitation.
    given    INTEGER NOT NULL
) STRICT;
