mail-confirm-subject = Confirm your address for { $site }
mail-confirm-body =
    To use this address for @{ $handle }, open this link within three days:

    { $url }

    If you didn't ask for this, ignore it.
mail-reset-subject = Reset your password for { $site }
mail-reset-body =
    To choose a new password for @{ $handle }, open this link within an hour:

    { $url }

    If you didn't ask for this, ignore it. Your password has not changed.
mail-won-subject = You won: { $prize }
mail-reminder-subject = Your prize is waiting: { $prize }
mail-won-body =
    You won { $prize } in “{ $title }”. Collect it by { $deadline }.

    Sign in to see your claim code:

    { $url }
mail-weekly-subject = This week at your places, from { $site }
mail-weekly-body =
    { $notes }

    There may be more in your feed:
    { $feed }

    You asked for this email. To stop it:
    { $url }
mail-invitation-subject = You are invited to { $site }
mail-invitation-body =
    Dear { $name },

    { $lines }You are on the member list of { $site }, where diners follow each other, share notes of meals and enter prize draws. To join, open this link within 30 days:

    { $url }

    Until you accept, only the site's admins can see your details. If you would rather not join, ignore this email.
mail-code-subject = { $code } is your code
mail-code-body =
    Your code for { $site } is { $code }.

    Type it within ten minutes, on the page where you asked for it. Tell it to nobody, not even our staff.

    If you didn't ask for it, ignore this email.

    { $url }
mail-proof-body =
    To change or delete your account at { $site }, type { $code } within ten minutes. Tell it to nobody.

    If you didn't ask for it, someone is signed in as you. Go to Settings, and sign out everywhere else.

    { $url }
mail-data-subject = Your data at { $site }
mail-data-body =
    You asked for a copy of what { $site } holds about you. Download it within three days:

    { $url }

    Anyone who has this link can read it, so don't pass it on. If you didn't ask for this, ignore it.
