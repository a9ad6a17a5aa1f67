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
tell-the-fans = Tell the fans
reach = Whom it would reach now
reach-told = In the site
reach-told-hint = Every fan who has not muted this place
reach-mailed = By mail
reach-mailed-hint = Fans with a confirmed address who agreed to offers
reach-pushed = On their phones
reach-pushed-hint = Fans who turned notifications on
announcement-limits = Mail and phone notifications go only from 09:00 to 21:00 on this place's clock. A fan gets at most two announcements a week in those ways, from all places together.
letters-take-hours = At the site's pace, the letters take about { $n } daytime hours. An admin can change the pace.
letters-take-too-long = At the site's pace, only about { $n } letters can go in the week that an announcement lasts. Ask an admin to raise the pace.
letter-lacks-contact = An offer should say how to reach its sender. Give this place an address or a phone number.
send-trial-letter = Send me the letter
announce-at = When
announce-at-hint = Leave it empty to send it now.
places-clock = This place's clock says { $time }.
announce = Announce it
announcement-waits = Goes out on { $time }
announcement-waits-text = Until then, you can edit the note or call this off.
announcement-begins = Going out now
see-figures = See the figures so far
call-off = Call it off
announced-at = Announced on { $time }
told-hint = Fans who were given a notification
mailed-hint = Fans whose letter the mail service took
pushed-hint = Fans whose message their phone's service took
fans-opened = Opened the link
opened-hint = Each fan once, within 30 days. Some mail scanners open links too
fans-unsubscribed = Unsubscribed
unsubscribed-hint = By the link in this letter, within 30 days
announcement-is-stopped = It was stopped, and no more will go out.
stop-the-rest = Stop any that have not gone
stop-the-rest-ask = What has gone stays. This note can't be announced again.
stop-the-rest-yes = Yes, stop
other-announcements = Other announcements of this place
told-and-opened = { $told } told, { $opened } opened
notice-announced = It is on its way.
notice-announcement-waits = It will go out at that time.
notice-called-off = Called off. Nobody was told.
notice-rest-stopped = It had begun to go out. The rest is stopped.
notice-trial-letter = The letter is on its way to { $address }.
problem-announce-time = Choose a time in the next { $n } days, or leave it empty.
notice-muted = { $name } is muted, and will send you no announcements.
notice-unmuted = { $name } is no longer muted.
your-places = Places that you follow
muting-hint = A muted place sends you no announcements. Its notes stay in your feed.
mute = Mute
unmute = Unmute
mute-or-unmute = Mute or unmute
