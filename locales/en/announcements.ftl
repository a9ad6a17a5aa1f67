mail-announcement-subject = { $place }: { $words }
mail-mute-link = Mute this place
mail-announcement-body =
    { $words }

    { $url }

    You follow { $place }. To hear no more from this one place:
    { $mute }

    { $contact }

    You agreed to offers from { $site }. To stop them all:
    { $stop }
news-announced = { $name } has news
refused-already-announced = This note has been announced already. A note is announced only once.
refused-not-announceable = Only a place's public note can be announced.
trial-needs-address = To send yourself the letter, first confirm an email address in Settings.
audit-announced = Announced a note
audit-announcement-stopped = Called off an announcement
