error-fault-title = Something went wrong here
error-fault = It is nothing you did. Try again, and if it goes on, tell whoever runs this site.
error-form-too-large = That form is larger than { $n } KB. Go back and shorten it.
error-malformed = The address or the form was not one that this site understands.
error-not-found-title = Nothing on this plate
error-not-found = There is no such page, or it has been taken away.
error-file-too-large = That file is larger than { $n } MB.
error-refused-title = That can't be done
error-stale-form = That form is out of date. Go back, reload the page and try again.
error-too-fast-title = One moment, please
error-too-fast = { $n ->
    [one] That was a lot at once. Try again in a second.
   *[other] That was a lot at once. Try again in { $n } seconds.
}
error-unavailable-title = The kitchen is busy
error-unavailable = The site can't answer just now. Try again in a few seconds.
problem-choice = Choose one of the options.
problem-code = No prize has that code.
problem-control-character = This holds an invisible control character. Remove it.
problem-email = That is not an email address.
problem-handle-form = Use 2 to 30 letters (A to Z), digits or underscores, and not only digits.
problem-handle-reserved = That handle is reserved. Choose another.
problem-handle-taken = That handle is taken. Choose another.
problem-no-such-diner = No diner has that handle.
problem-number = Give a whole number from { $least } to { $n }.
problem-one-line = Keep this to one line.
problem-password-short = Use at least { $n } characters.
problem-password-wrong = That is not your password.
problem-picture-format = That file can't be read as a JPEG, PNG or WebP picture.
problem-picture-pixels = That picture has more than { $n } megapixels.
problem-prizes = Give from 1 to { $n } prizes.
problem-required = Fill this in.
problem-sign-in = The handle or the password is wrong.
problem-signature = That is not drand's signature for round { $n }.
problem-time = Give a date and time, such as 2031-05-01T20:00.
problem-time-past = The closing time has already passed.
problem-time-repeated = That time happens twice in this zone, when the clocks go back. Choose another.
problem-time-skipped = That time is skipped in this zone, when the clocks go forward. Choose another.
problem-time-zone = Give a zone's name, such as Asia/Shanghai or Europe/London.
problem-too-long = Use at most { $n } characters.
refused-account-too-new = { $n ->
    [one] This lottery is for accounts that are at least a day old.
   *[other] This lottery is for accounts that are at least { $n } days old.
}
refused-already-claimed = That prize has been collected, so its winner can't be replaced.
refused-beacon-away = The drand beacon can't be reached, so the draw waits. Try again, or paste the signature of round { $n }.
refused-block-self = You can't block yourself.
refused-blocked = You can't follow this diner.
refused-cancelled = This lottery was cancelled.
refused-close-first = Close the lottery before you draw.
refused-draw-first = The lottery has not been drawn yet.
refused-early-close = A lottery that uses drand can't be closed early.
refused-entry-code = That is not the entry code. Scan the QR code in the room, or type the code beside it.
refused-follow-limit = You follow { $n } diners, which is the most. Unfollow someone first.
refused-follow-self = You can't follow yourself.
refused-last-admin = The site needs an admin. Make someone else one first.
refused-link-spent = This link has been used, has expired, or has been replaced by a newer one.
refused-must-follow = To enter, follow { $name } (@{ $handle }).
refused-no-mail = This site sends no mail.
refused-not-a-winner = That diner does not hold this prize.
refused-not-entered = You have not entered this lottery.
refused-not-open = This lottery is not open.
refused-published = A published lottery can't be changed.
refused-recent-winner = { $n ->
    [one] This lottery is not for anyone who won in the last day.
   *[other] This lottery is not for anyone who won in the last { $n } days.
}
refused-role = Your account may not use this page.
refused-round-early = drand round { $n } is not public yet, so the draw waits. Try again in a minute.
refused-sign-ups-closed = Sign-ups are closed for now.
refused-suspended = This account is suspended.
problem-prize-name = Prize { $row } needs a name: one line of up to { $n } characters.
problem-prize-count = Prize { $row } needs a count from 1 to { $n }.
error-repeated-form = That form has been sent already. Reload the page to start again.
refused-nobody-left = Nobody is left to take this prize, so nothing was changed. Reload the page to see what you can do.
refused-is-place = That is a place. Nobody signs in to one, so it has no password, link or role.
refused-other-host = The host must be a place that you manage.
refused-publish-first = Publish the lottery before you repeat it.
refused-not-open-yet = This lottery has not opened yet.
refused-other-place = That code is not for a place where you work.
refused-own-prize = That prize is your own. Ask a colleague to hand it over.
problem-opens-late = The opening must come before the close.
problem-phone = Give one phone number, such as +65 6123 4567.
problem-link = Give a web address, such as https://example.com/book.
problem-colour = Give a colour as six hex digits, such as #1b4d8c.
refused-like-blocked = You can't like this note.
refused-not-your-note = Only its author may change this note.
refused-not-your-place = Only that place's managers may do this.
problem-note-empty = Write something, or add a photo.
problem-place-audience = A place's notes are for everyone.
problem-no-such-place = There is no such place.
problem-too-many-photos = A note can have up to { $n } photos.
