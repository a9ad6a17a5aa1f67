room-size = Most guests who sign up on one Wi-Fi
room-size-hint = Raise it for a large event, and lower it afterwards: it also limits one person's making of accounts.
mail-desk = Mail
send-test-letter = Send a test letter
failed-mail = Letters that have not gone out
failed-mail-none = None in the last 30 days. A letter that bounces after the mail server has accepted it is not seen here.
failed-mail-lately = { $n ->
    [one] One letter failed to go out in the last week
   *[other] { $n } letters failed to go out in the last week
}
letter-waits = Will be tried again
letter-given-up = Not sent
mail-test-subject = A test letter from { $site }
mail-test-body =
    Mail from your site gets through. Failed letters are listed here:

    { $url }
problem-test-letter = The letter did not go out: { $cause }
notice-test-letter = The mail server accepted the letter. Look for it in that inbox, and in its spam folder.
resend = Send again
resend-all = Send all again
resend-all-hint = Those marked “Not sent”, from this page on, up to 1,000 at a press.
notice-resent = { $n ->
    [one] The letter will be sent again, unless it no longer applies.
   *[other] { $n } letters will be sent again, except any that no longer apply.
}
notice-nothing-to-resend = That has been dealt with already.
audit-mail-resent = Sent failed letters again
