-- The terms on which a card is begun today.
CREATE TABLE stamp_cards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    needed     INTEGER NOT NULL,
    reward     TEXT NOT NULL,
    valid_days INTEGER NOT NULL
) STRICT;

CREATE TABLE card_places (
    card_id  INTEGER NOT NULL REFERENCES stamp_cards (id),
    place_id INTEGER NOT NULL REFERENCES diners (id),
    -- The greatest integer while the place is on the card. It still stamps cards that were begun before this.
    left_at  INTEGER NOT NULL,
    PRIMARY KEY (card_id, place_id),
    UNIQUE (place_id, left_at)
) STRICT, WITHOUT ROWID;

-- One diner's card, with the terms on which she began it.
CREATE TABLE held_cards (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    diner_id   INTEGER NOT NULL REFERENCES diners (id),
    card_id    INTEGER NOT NULL REFERENCES stamp_cards (id),
    needed     INTEGER NOT NULL,
    reward     TEXT NOT NULL,
    valid_days INTEGER NOT NULL,
    stamps     INTEGER NOT NULL,
    begun_at   INTEGER NOT NULL,
    -- Set once it is full.
    voucher_id INTEGER REFERENCES vouchers (id),
    CHECK (stamps BETWEEN 1 AND needed)
) STRICT;
CREATE INDEX held_cards_of_diner ON held_cards (diner_id, voucher_id);
