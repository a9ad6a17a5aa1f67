notice-already-entered = You have already entered.
notice-already-following = You already follow { $name }.
notice-already-redeemed = Stop: this prize was already handed over.
notice-blocked = Blocked { $name }.
notice-cancelled = The lottery is cancelled.
notice-closed = Entries are closed.
notice-confirmation-sent = A link is on its way. Open it to confirm your address.
notice-copied = Copied to a new draft.
notice-deleted = Your account is deleted.
notice-discarded = The draft is discarded.
notice-dismissed = { $name } won't be suggested again.
notice-drafted = The draft is saved.
notice-drawn = Drawn. The result is stored.
notice-email-confirmed = Your address is confirmed.
notice-entered = You have entered. Good luck!
notice-fan-removed = { $name } no longer follows you.
notice-followed = Followed { $name }.
notice-link-made = The link is ready.
notice-password-changed = Your password is changed.
notice-published = Published. Diners can enter now.
notice-redeemed = Confirmed. Hand the prize over.
notice-replaced = The winner is replaced.
notice-reset-sent = If that address is known here, a link is on its way.
notice-restored = The diner is restored.
notice-revealed = Revealed.
notice-saved = Saved.
notice-sessions-ended = Signed out there.
notice-signed-in = Signed in.
notice-signed-out = Signed out.
notice-suspended = The diner is suspended.
notice-unblocked = Unblocked { $name }.
notice-unfollowed = Unfollowed { $name }.
notice-welcome = Welcome to { $site }.
notice-withdrawn = You have withdrawn.
notice-all-read = All marked as read.
notice-picture-removed = Your picture is removed.
notice-privacy-saved = Your privacy choices are saved.
notice-prize-withdrawn = The prize is taken away. Nobody was left to get it.
notice-place-created = The place is ready. Appoint its manager next.
notice-team-saved = The team is updated.
notice-scheduled = Published. It will open by itself.
notice-repeated = { $n ->
    [one] One more lottery is published.
   *[other] { $n } more lotteries are published.
}
notice-posted = Posted.
notice-liked = Liked.
notice-unliked = Your like is taken back.
notice-note-gone = That note is no longer here.
notice-note-deleted = The note is deleted.
notice-pinned = Pinned to the top of the place's page.
notice-unpinned = Unpinned.
notice-taken-off = It is off the place's page.
notice-put-back = It is back on the place's page.
notice-reported = Thank you. Your report is with the admins.
notice-report-closed = The report is closed.
notice-removed = Removed.
notice-another-chance = Code accepted. You now have { $n } chances.
notice-codes-made = Made the codes numbered { $first } to { $last }.
notice-struck = The entry is struck.
notice-guests = The guest list is saved.
notice-guests-with-repeats = { $n ->
    [one] The guest list is saved. One row repeats an earlier one, and counts as another guest: No. { $guest }.
   *[other] The guest list is saved. { $n } rows repeat earlier ones, and count as other guests. The first is No. { $guest }.
}
notice-names-erased = The guests' names and tables are erased. Their numbers and chances stay.
notice-guests-with-skipped = { $n ->
    [one] The guest list is saved. One row was not taken for a guest.
   *[other] The guest list is saved. { $n } rows were not taken for guests.
}
