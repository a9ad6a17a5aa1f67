chances = { $n ->
    [one] { $n } chance
   *[other] { $n } chances
}
chances-in-all = { $n ->
    [one] { $n } chance in all
   *[other] { $n } chances in all
}
your-chances = { $n ->
    [one] You have { $n } chance.
   *[other] You have { $n } chances.
}
most-visit-codes = Visit codes: the most for one diner
most-visit-codes-hint = From 1 to 100. Entering then takes a single-use code from a slip or a receipt, and each is one chance.
visit-code = Visit code
visit-codes = Visit codes
add-a-chance = Add a chance
has-most-chances = You have the most chances that the rules allow.
withdraw-keeps-codes = Your visit codes stay used, and count again if you do.
codes-lead = Each code works once, and is one chance. A diner can use at most { $n }.
codes-totals = Made: { $issued }. Used: { $spent }.
codes-count = How many to make
make-codes = Make codes
codes-first = Start at code number
codes-first-hint = Start after those that you have already printed, or two diners will get the same code.
codes-csv = Download for receipts, as CSV
print-slips = Slips to print
slips-hint = Print this page, and cut along the lines.
no-unused-codes = There are no unused codes here.
slip-scan = Scan for a chance to win, or type the code at
review-entries = Review entries
shared-browsers = Entries that share a browser
shared-browsers-hint = Only organisers see this. It goes by a plain cookie: a family may share a phone, and a private window escapes it.
no-shared-browsers = No two entries came from one browser.
from-one-browser = { $n } entries from one browser
strike = Strike
strike-any = Strike any entry
strike-hint = The diner is told, and the reason shows on the lottery's page. It can't be undone.
strike-yes = Strike the entry
guest-list = Guest list
guests = { $n ->
    [one] { $n } guest
   *[other] { $n } guests
}
tables = { $n ->
    [one] { $n } table
   *[other] { $n } tables
}
table-number = Table { $table }
guest-number = No.
guest-name = Name
guest-table = Table
guest-chances = Chances
no-guests-yet = The guest list is empty. Load it before the close.
guests-by-number = This draw is from a guest list. Guests appear here by number only: yours is on your slip or table sheet.
guests-how = Start with a header row: Name, and if you like Table and Chances (1 to 100). Guests are numbered in the order of the rows.
guests-paste = Paste the rows from a spreadsheet
guests-example = Name, Table, Chances
guests-file = Or choose a file
guests-file-hint = CSV, or the first sheet of an .xlsx workbook. Up to 10 MB and 100,000 guests.
guests-preview = Check the list: it is not saved yet
guests-ignored = These columns are not used: { $columns }
guests-repeats = { $n ->
    [one] { $n } row has the name and table of an earlier one. It counts as another guest.
   *[other] { $n } rows have the name and table of an earlier one. Each counts as another guest.
}
guest-repeat = { $name }: lines { $earlier } and { $line }
guests-replaces = This takes the place of the present list. Numbers follow the new rows, so print any slips again.
guests-use = Use this list
guests-not-this = Load another
guests-more = And { $n } more.
table-sheets = Table sheets
table-sheets-hint = Print this page: each table starts a new sheet.
guest-board = List to project
erase-names = Erase the names
erase-names-ask = Names and tables go for good. The stage and the till then show only numbers, and the proof still verifies. Earlier backups keep them.
erase-names-yes = Yes, erase them
guest-search = A guest's number or name
guest-search-hint = Two guests may share a name, so check the number on the slip.
find-guest = Find the guest's prize
no-such-guest-prize = No guest with that number or name holds a prize here.
slip-needs-press = Scanning a slip does not count it. Press the button.
guests-match-names = Choose the column that has the names, and update the preview.
guests-no-header = The list has no header: its first row is a guest.
guests-skipped = { $n ->
    [one] { $n } row is left out.
   *[other] { $n } rows are left out.
}
skipped-sum = Line { $line } is a total.
skipped-nameless = Line { $line } has no name.
skipped-formula = Line { $line } has a spreadsheet's error in place of a name.
skipped-header = Line { $line } repeats the header.
skipped-table = Line { $line } names a table. Guests below it who have no table of their own are seated there.
skipped-title = Line { $line } stands above the header.
bring-them-back = Extra chances, and a thank-you
most-visit-chances = Chances for visits: the most for one diner
most-visit-chances-hint = One more for each visit to the host while it is open, by the place's own visit codes. Entering stays free.
most-friend-chances = Chances for friends: the most for one diner
most-friend-chances-hint = One more for each newcomer who joins by her link and enters.
problem-too-many-chances = Chances for visits and for friends can be { $n } together.
problem-two-kinds-of-chances = A lottery with chances for visits or friends is free to enter, so leave this empty.
problem-visits-need-a-place = Only a place has visits. Name one as the host.
rule-visit-chances = Entering is one chance. Each visit to the host while the lottery is open is one more, up to { $n }, before or after you enter.
rule-friend-chances = Each newcomer who joins by your link while it is open, enters, and has a confirmed email address or a visit, is one more chance, up to { $n }. One mailbox is one person.
your-chances-so-far = { $n ->
    [one] You have { $n } chance so far.
   *[other] You have { $n } chances so far.
}
earned-for-visits = More for visits
earned-for-friends = More for friends who join by your link
chances-will-be-public = After the close, everyone can see how many chances you had, which hints at your visits and friends.
friend-in-one-browser = A friend brought by @{ $handle }, who may get a chance for this entry.
thanks-gift = A thank-you for those who don't win
thanks-gift-hint = What the voucher gives, such as “A free egg tart”.
thanks-days = Days to use it
thanks-days-hint = If empty, 30.
most-thanks = The most thank-yous
most-thanks-hint = If empty, there is no most.
rule-thanks = { $n ->
    [one] Those who don't win get a thank-you: { $gift }, to use within a day.
   *[other] Those who don't win get a thank-you: { $gift }, to use within { $n } days.
}
rule-thanks-needs = It needs a confirmed email address or a visit to the host, and one mailbox holds one unused thank-you from the host at a time.
rule-most-thanks = { $n ->
    [one] There is only { $n }, for the next in line for the first prize.
   *[other] There are at most { $n }, for those next in line for the first prize.
}
thanks-given = Thank-yous given
see-thanks = Your thank-you: { $gift }
next-draw = The next draw: { $title }
would-miss-thanks = The thank-you for those who don't win needs a confirmed email address, or a visit to the host, before the draw. You have neither yet.
