voucher-expired = This voucher has expired.
voucher-holder-gone = Stop: this diner's account is suspended or deleted. Ask a manager.
voucher-void = This voucher was taken back, and no longer holds.
refused-own-voucher = That voucher is your own. Ask a colleague to hand it over.
audit-voucher-used = Took a voucher
voucher-confirmed = Confirmed. Hand it over.
voucher-already-used = Stop: this voucher was already used.
