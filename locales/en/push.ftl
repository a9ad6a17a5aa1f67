offline-title = No connection
offline-text = Your phone is offline, or the site can't be reached just now.
offline-retry = Try again
