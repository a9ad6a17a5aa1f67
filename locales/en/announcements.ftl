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
