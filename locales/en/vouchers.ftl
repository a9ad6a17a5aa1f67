voucher-expired = This voucher has expired.
voucher-holder-gone = Stop: this diner's account is suspended or deleted. Ask a manager.
voucher-void = This voucher was taken back, and no longer holds.
refused-own-voucher = That voucher is your own. Ask a colleague to hand it over.
audit-voucher-used = Took a voucher
voucher-confirmed = Confirmed. Hand it over.
voucher-already-used = Stop: this voucher was already used.
news-voucher-expiring = This voucher expires soon.
mail-voucher-subject = Your voucher expires soon: { $gift }
mail-voucher-body =
    Your voucher for { $gift } is waiting at { $places }. Use it by { $deadline }.

    Sign in, and show its code at the till:
    { $url }

    { $contact }

    To get no more of these, turn off offers by mail:
    { $stop }
wallet = Wallet
wallet-prize = You won
wallet-reward = For a full card
wallet-thanks = Thank you for entering
wallet-more = Also yours
wallet-earlier = Used, expired or on hold
wallet-empty = Nothing to use just now. Your prizes, vouchers and stamp cards will be here.
show-at-till = Show this at the till.
