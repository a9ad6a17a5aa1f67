-- Otherwise `language` is only that of the page on which she last gave an address or turned push on.
ALTER TABLE diners ADD has_chosen_language INTEGER NOT NULL DEFAULT 0;
