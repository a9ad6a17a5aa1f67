-- The entry's form said that the organiser gets a winner's address.
ALTER TABLE entries ADD shares_address INTEGER NOT NULL DEFAULT 0;
