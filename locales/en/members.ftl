members-desk = Members
members-title = Bring members in
members-upload = Upload a list
members-upload-text = You will match its columns and see a preview first. Everyone on it is invited: only admins see them, until they accept.
members-sheet = An .xlsx workbook, or CSV
members-limits = Up to { $count } rows and { $megabytes } MB, or { $unpacked } MB once unpacked.
members-encoding = A CSV file's encoding
encoding-simplified = Simplified Chinese (GBK)
encoding-traditional = Traditional Chinese (Big5)
encoding-western = Western European (windows-1252)
members-preview = Upload and preview
members-check = Check the list
match-columns = Match the columns
match-hint = Members with no username get one made for them, and choose their own on accepting. A change counts once you update the preview.
match-something = Match a column of names, addresses or usernames.
match-update = Update the preview
no-column = None
column-named = { $n }. { $header }
field-first-name = Or: first name
field-last-name = And last name
field-joined = Member since
field-valid = Active
field-bio = Bio
field-id = Id, if follows will use it
order-of-dates = 03/04/21 means
order-unknown = Not sure
order-day-first = 3 April 2021
order-month-first = March 4, 2021
order-year-first = 21 April 2003
members-outcome = Preview
members-would-import = { $n ->
    [0] Nobody would be imported.
    [one] One member would be imported.
   *[other] { $n } members would be imported.
}
members-first-rows = How the first good rows are read
members-already-here = { $n ->
    [one] One row is of someone who is already here, and changes nothing.
   *[other] { $n } rows are of people who are already here, and change nothing.
}
members-suspended = Not active in the list, and so suspended, with no invitation: { $n }.
members-refused = { $n ->
    [one] One row can't be imported.
   *[other] { $n } rows can't be imported.
}
members-first-only = Only the first are listed.
sheet-row = Row
why-skipped = Why it is skipped
members-import-now = Import as previewed
members-discard = Discard the list
members-import = Import of members
members-imported = { $n ->
    [one] { $count } member imported
   *[other] { $count } members imported
}
members-sheet-erased = The uploaded file has been erased. This page is kept for a day.
members-on-to-invitations = On to the invitations
members-may-leave = It goes on if you leave this page.
members-look-again = Look again
invitations = Invitations
invitations-none = Nobody is waiting to accept an invitation.
invitations-waiting = { $n ->
    [one] One member has yet to accept.
   *[other] { $n } members have yet to accept.
}
invitations-tally = To be reached by mail: { $addresses }. Mailed: { $mailed }.
mailing-pace = Letters
mailing-per-hour = { $n } an hour
mailing-pace-hint = Keep below your mail provider's limit.
mailing-language = Language, where the list names none
mailing-remind = Also write again to those who were mailed before
mailing-start = Mail the invitations
mailing-again = Mail them all again
mailing-under-way = Invitations are going out, at up to { $n } an hour.
mailing-stop = Stop mailing
invitation-links-text = To hand invitations out yourself, download a link for each member. Whoever opens one gets that account, so keep the file safe. Each works for 30 days, and earlier ones keep working.
invitation-links = Download the links
export-members = Export members
find-member = Name, username, email, phone or member number
member-state = State
any-state = Any
active = Active
problem-no-sheet = Choose a file that has some rows.
notice-mailing-started = The invitations have begun to go out.
notice-mailing-stopped = Mailing is stopped. A letter that was already on its way may still arrive.
notice-sheet-discarded = The list was discarded.
notice-sheet-in-use = This list's import had already begun, so it was not discarded.
audit-members-imported = Began an import of members
audit-invitations-mailed = Began mailing invitations
audit-invitation-links = Downloaded invitation links
audit-members-exported = Downloaded the list of members
audit-mailing-stopped = Stopped mailing invitations
audit-sheet-discarded = Discarded a sheet of members
field-number = Member number
field-home-place = Home branch
field-language = Language
field-offers = Agreed to offers
field-refuses-offers = Or: opted out
yes = Yes
no = No
header-row = Row { $line } is taken for the header.
no-header = The list has no header: its first row is a member.
several-tabs = The workbook has { $n } tabs, and only the one in bold is imported. Upload it again for each of the others.
columns-left-out = These columns are left out:
on-row = Row { $n }: { $what }.
tick-to-merge = They are one person: add the row to that account, and invite nobody.
tick-to-readmit = Import them all the same.
members-corrected = Already here, and brought up to date by the list: { $n }.
members-left = Erased or removed before, and not brought back: { $n }.
remark = Remark
problem-choose-encoding = { $problem } If it is a CSV file, choose its encoding in the menu below, and upload it again.
invitation-letter = The invitation letter
invitation-letter-link = Read the letter, and add your own lines
own-lines = Your own lines
own-lines-hint = They follow the greeting, in this language's letter only. Up to 600 characters.
sample-member = Mei Lin
invitations-refused = Not mailed, as they have refused offers: { $n }.
audit-invitation-lines = Changed the invitation's own lines
