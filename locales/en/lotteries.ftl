host = Host
prizes = Prizes
rules = Rules
rule-follow = You must follow { $name } (@{ $handle }), when you enter and at the close.
rule-age = { $n ->
    [one] Your account must be at least a day old.
   *[other] Your account must be at least { $n } days old.
}
rule-no-winners = { $n ->
    [one] Not for anyone who won here in the last day.
   *[other] Not for anyone who won here in the last { $n } days.
}
rule-code = You need the entry code that is shown in the room.
rule-one-prize = Nobody wins more than one prize.
rule-many-prizes = One person can win several prizes.
rule-claim = { $n ->
    [one] Winners have a day to collect.
   *[other] Winners have { $n } days to collect.
}
left-out = Left out
check-it = Fair draw: check it
proof-link = See the proof of this draw
your-entry = Your entry
preview = This is a preview. Only its organisers can see it.
you-left-out = Your entry was left out.
no-luck = Not this time. Thank you for entering.
your-number = Your number in the draw is { $id }.
refused-closed = Entries have closed.
follow-again = Your entry will be left out unless you follow again.
entry-code = Entry code
follow-and-enter = Follow { $name } and enter
enter = Enter
withdraw = Withdraw
withdraw-ask = You can enter again while it is open.
withdraw-yes = Yes, withdraw
all-entrants = All entrants
manage = Manage
mail-me-not = Don't email me if I win
mail-me = Email me if I win
collect-by = Show this code by { $time }.
no-entrants = Nobody has entered.
to-lottery = Back to the lottery
past = Past lotteries
entries = Entries
no-entries = You haven't entered a lottery yet.
proof-lead = The winners follow from three things: the rules, the list of entrants and a random number. Each has a fingerprint (its SHA-256 digest), which changes if one letter does.
proof-record = The record
proof-commitment = Fingerprint of the sealed secret
proof-round = Round of drand, a public source of random numbers
proof-secret = The secret
witness = Witness
signature = The round's signature
proof-seed = The seed, made from all of these
proof-later = The list appears at the close, and the proof once every winner is revealed. Note the fingerprints now, and compare them then.
proof-mine = Your tickets
proof-rank = rank { $n }
proof-rank-about = rank about { $n }
proof-redo = Work it out yourself
proof-method = For each prize, every entrant gets a ticket: the SHA-256 digest of the seed, the prize's number and their own, joined by colons. Prizes count from 0, in the order of the rules. The lowest tickets win. Where nobody may win twice, winners of earlier prizes are skipped.
proof-shell = Or save the three files, and run this beside them in a shell that has jq. It checks each step, stops at the first that is wrong, and ends with the numbers that hold each prize. For drand it also needs xxd, and leaves the signature for you to compare. With thousands of entrants it takes minutes.
proof-limits = What this does not prove
proof-limits-drand = Nobody here can know or choose drand's number. That protects you only if someone noted both fingerprints before its round was public.
proof-limits-sealed = It shows that the rules, the list and the secret were not changed afterwards. Someone who can read this site's database could still choose the winner, with a fake entry or by picking the witness, unless the witness was made in public, by chance, after the close.
proof-limits-all = It does not show that each entrant is a different, real person. Whoever must be followed can also put an entrant out, by removing or blocking them. An admin can still replace a winner or cancel the lottery; each such act is public, with its reason.
redeem-used = Handed over { $time } by { $name }.
redeem-expired = The deadline for this prize has passed.
redeem-void = This code no longer holds: the winner was replaced, or the lottery cancelled.
redeem-yes = Confirm the handover
claim-code = Claim code
claim-code-hint = Type it, or scan the diner's QR code with your camera.
look-up = Look up
plan-title = Plan a lottery
prize-number = Prize { $n }
how-many = How many
title = Title
description = Description
host-hint = The username of a place or a diner. The lottery appears on that profile. If empty, the host is your place, or you if you are an admin.
prizes-hint = The best prize first. The stage reveals it last.
more-prizes = More prizes
one-prize-each = A winner leaves the pool, so nobody wins twice
claim-days = Days to collect a prize
collect-at = Where to collect
close-and-draw = Close and draw
closing-time = Closing time
time-zone = Time zone
auto-draw = Draw by itself at the close
chance-sealed = Sealed secret: needs no internet, and can be closed early
chance-drand = The public drand beacon: not even you can know the result, and it can't be closed early
who-may-enter = Who may enter
must-follow = Must follow this username
min-account-days = Least age of the account, in days
no-winners-days = Bar anyone who won within this many days
entry-code-hint = The QR code carries it, which keeps the lottery to those in the room.
save-draft = Save the draft
no-lotteries = There are no such lotteries.
edit = Edit
see-preview = Preview
stage = Draw page
poster = Poster
report = Report
public-page = Public page
copy = Copy
publish-ask = Once it is published, its rules can't be changed.
publish = Publish
discard = Discard the draft
discard-ask = It can't be brought back.
discard-yes = Yes, discard
cancel = Cancel the lottery
cancel-hint = Entrants are told, and codes not yet used stop working.
cancel-yes = Yes, cancel it
product-photo = Cover photo
report-entrants = Entrants
report-gained = New fans of the host while it was open
report-kept = Of those, still following
claim-claimed = Collected
claim-waiting = Waiting
claim-expired = Expired
entrants-csv = Entrants as CSV
winners-csv = Winners as CSV
scan-to-enter = Scan to enter
print-hint = Print this page: only the poster comes out.
full-screen = Full screen
leave-stage = Leave the stage
rehearsal-mark = Rehearsal. These are not the winners, and nothing is recorded.
end-rehearsal = End the rehearsal
close-now = Close entries now
close-ask = Nobody can enter after this, and the page will say that it closed early.
close-yes = Yes, close
awaits-round = The draw waits for a public random number (drand round { $n }), due { $time }.
signature-hint = Paste it only if this server can't reach the beacon.
witness-hint = Something that nobody could know before, such as dice thrown in the room.
draw = Draw
draw-at-once = Draw and reveal everyone
reveal = Reveal: { $prize }
space-bar = or press the space bar
all-winners = All winners
rehearse = Rehearse
claim-void = Void
left-out-gone = The account was suspended or deleted.
left-out-not-following = Not following the required diner at the close.
left-out-recent-winner = Won another lottery too recently.
odds-one-in = Your odds are about 1 in { $n }.
odds-percent = Your odds are about { $n }%.
state-cancelled = Cancelled
state-closed = Closed
state-draft = Draft
state-drawn = Drawn
state-open = Open
company-entered = { $n ->
    [0] { $named ->
        [one] { $first } entered
       *[two] { $first } and { $second } entered
    }
   *[other] { $named ->
        [one] { $first } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow entered
       *[two] { $first }, { $second } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow entered
    }
}
you-replaced = Your prize has gone to someone else. The reason is under the lottery's prizes.
redeem-next = Another code
edit-draft = Edit the draft
account-comes-next = Next, you will sign in or sign up.
follow-waived = You entered while the diner to follow was suspended, so that rule does not apply to your entry.
your-prize-withdrawn = Your prize was taken back. The reason is under the lottery's prizes.
redeem-winner-gone = Stop: this winner's account is suspended or deleted. Ask the organiser.
former-winners = Former winners
former-winners-csv = Former winners as CSV
fate-replaced = Replaced
fate-withdrawn = Taken back, with nobody left
fate-cancelled = Void: the lottery was cancelled
entry-accepts = By entering, you accept:
lottery-terms = This lottery's terms
lottery-terms-hint = They are fixed with the rules. Promotion rules often ask for: who the organiser is, how to contact them, what each prize is worth, and what becomes of unclaimed prizes.
terms-apply = Terms apply: see the lottery's page.
unlisted = Unlisted
unlisted-choice = Unlisted: reached only by its link. That is not secret: anyone who has the link, or guesses it, can see it and enter.
opening-time = Opening time
opening-hint = If empty, it opens as you publish it.
state-upcoming = Opens later
state = State
any = Any
filter = Show
repeat-weekly = Repeat weekly
repeat-hint = The coming weeks get these rules, and these times on each place's own clock. You see the dates before anything is published.
repeat-needs-codes = Each week needs visit codes of its own, which you make on its page.
repeat-weeks = How many weeks
repeat-yes = Publish the ticked ones
rule-follow-member = You must follow a certain member, when you enter and at the close. Sign in to see whom.
follow-member-and-enter = Follow and enter
compare = Compare places and weeks
compare-lead = Lotteries that close in this week or the seven before it.
compare-empty = No lottery closes in these weeks.
compare-gained = New fans
compare-collected = Prizes collected
by-week = Entrants, by the week's Monday
by-source = Entrants, by how they came
source-share = Shared link
source-other = Any other way
left-out-team = On the team of the host or of the site.
left-out-struck = Disqualified by the organiser: { $reason }
winners = Winners
more-winners = On other pages: { $n }.
more-unrevealed = { $n } more to be revealed.
rule-email = You need a confirmed email address, and each address enters once.
rule-team = Not for the host, its team, or the site's staff and admins.
rule-guests = It draws from the organiser's guest list, which gives each guest a number and their chances.
rule-visit-codes = You need a visit code. Each is one chance, and you can use at most { $n }.
proof-method-chances = For each prize, every chance gets a ticket: the SHA-256 digest of the seed, the prize's number, the entrant's and the chance's own, joined by colons. Prizes count from 0, in the order of the rules, and an entrant's chances from 1. An entrant keeps their lowest ticket, and the lowest of those win. Where nobody may win twice, winners of earlier prizes are skipped.
proof-replacing = A replaced winner's prize goes to the lowest ticket for it among those who have never held it. Where nobody may win twice, everyone who has ever held any prize is skipped, even if they were replaced.
proof-command = With Potluck installed, one command checks the record, and holds the winners' numbers on these pages against it:
proof-numbers = The record has numbers, and no names. Each entrant had their number before the draw.
proof-limits-guests = Only a guest's slip or table sheet ties a number to a name, so keep yours. The organiser chose the guests and their chances.
no-winners-hint = A win counts from its reveal. Two lotteries that draw themselves at nearly the same time could share a winner.
clash = Another lottery that draws itself and bars recent winners closes { $time }. One person could win both. To prevent that, have them close more than ten minutes apart.
entrants-diners = Diners who enter on this site
entrants-guests = A guest list that I load, as for a banquet. Guests need no account, and meet no conditions
bars-team = Bar the host, its team, and the site's staff and admins
needs-email = Need a confirmed email address, which can enter once
needs-email-no-mail = This lottery needs a confirmed email address, and this site sends no mail. Only diners who already have one can enter.
scenery = Stage pictures
scenery-lead = A backdrop lies faintly behind the draw page. A prize's photo stands beside its winners.
scenery-for = For
scenery-picture = Picture
scenery-remove = Remove
backdrop = The backdrop
in-place-of = In place of { $who }
nobody-left = Nobody is left to take it.
of-those-left = of the { $n } left
replace-whom = Who loses the prize
organiser-gets-address = If you win, the organiser gets your email address, if you have confirmed one.
all-open-lotteries = All open lotteries
refused-opens-too-late = This draft would close before it opens. Change one of its times first.
closes-before-it-opens = Because the clocks change that night, this lottery closes before it opens. Nobody can enter it.
entry-code-comes = We email you a code to finish. Other diners never see the address.
have-a-password = Have a password?
code-is-waiting = Type the code for { $address }
lottery-zone-hint = If empty, the host's own zone, or else the site's.
problem-too-many-weeks = That is more than { $n } lotteries at once. Choose fewer weeks or places.
repeat-dates = Untick a holiday to leave it out. Weeks that are already published are not listed.
repeat-same-counter = Winners at every place will be told to collect here: { $where }
skipped-before = Skipped before
also-at = Also at
see-dates = See the dates
refused-already-opened = This lottery has opened, so it can't be changed or skipped. It can still be cancelled.
problem-no-place-ticked = Tick at least one place.
notice-lotteries-cancelled = { $n ->
    [one] One lottery is cancelled.
   *[other] { $n } lotteries are cancelled.
}
at-places = At these places
skip-week = Skip this week
skip-week-ask = This week is cancelled before it opens, and appears in no public list. The weeks after it go on.
skip-week-yes = Yes, skip it
end-series = End the series
end-series-ask = This week and all the later ones are cancelled. Any that has opened goes on.
end-series-yes = Yes, end it
to-later-weeks = Change, skip or end the weeks that have yet to open
cancelled-unopened = This lottery was cancelled before it opened.
change-weeks = Change this and later weeks
change-week = Change this lottery
revise-hint = Only what you edit here changes, prize by prize; a week with more or fewer prizes than this one gets the whole list. Published rules are fixed, so each changed week becomes a new lottery. It keeps its codes and pictures, and printed QR codes lead to it.
revise-until = Up to and including
revise-all = The last week
week-that-closes = The week that closes { $date }
revise-yes = Publish the change
notice-nothing-changed = Nothing was changed.
notice-revised = { $n ->
    [one] One lottery is changed.
   *[other] { $n } lotteries are changed.
}
superseded = This lottery was changed before it opened, and a new one has taken its place.
to-successor = Go to the new one
state-held = On hold
on-hold-because = The place that hosts this lottery is closed. While it is, nobody can enter, and the lottery does not draw itself.
refused-host-closed = The place that would host this lottery is closed.
later-weeks = { $n ->
    [one] One later week
   *[other] { $n } later weeks
}
held-choice = If the place will reopen, leave them: they close at their times, and those that draw themselves do so once it has reopened. If it is closed for good, cancel them, and their entrants are told. Prizes that are already won stay, and an admin can hand them over.
held-cancel = Cancel them all
held-keep = Leave them on hold
draws-itself = Draws itself at the close
problem-drops-guests = { $n ->
    [one] This draft has a list of one guest, which a lottery for diners does not keep.
   *[other] This draft has a list of { $n } guests, which a lottery for diners does not keep.
}
drops-guests = Delete the guest list
drum-roll = Drum roll
withdraw-ask-held = You can't enter again while it is on hold.
same-week = This lottery's own week
repeat-prizes = New weeks get this lottery's prizes, even if you have changed other weeks' since:
fair-draw-text = The rules are fixed before anyone enters, and the list of entrants at the close. Each gets a fingerprint, which would change if anyone altered it. After the draw, anyone can work out the winners from the rules, the list and a random number.
