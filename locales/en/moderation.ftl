make-report = Report
report-note = Report this note
report-account = Report this account
report-reason = What is wrong?
report-hint = Only the site's admins see your report and your name. One who is reported does not.
send-report = Send the report
reports = Reports
reports-waiting = { $n ->
    [one] { $n } report waits
   *[other] { $n } reports wait
}
no-reports = No report is waiting.
reported-by = Reported by @{ $handle }
as-reported = When it was reported, it read:
close-report = Close the report
remove-note = Remove the note
remove-their-bio = Remove their bio
remove-their-picture = Remove their picture
removal-reason = Reason, which they will be told
removed-because = Reason: { $reason }
news-note-removed = An admin removed a note
news-bio-removed = An admin removed a profile's bio
news-picture-removed = An admin removed a profile's picture
report-reply = Report this reply
remove-reply = Remove the reply
former-photos = When it was reported, it also had:
news-reply-removed = An admin removed a reply
audit-reply-removed = Removed a reply
removed-was-written = It was posted on { $time }.
reply-since-deleted = This reply has been deleted since.
report-has-no-reader = This is the site's only admin, and an admin can't read a report about themselves. It will wait until there is another, so tell whoever owns the site as well.
