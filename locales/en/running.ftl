room-size = Most guests who sign up on one Wi-Fi
room-size-hint = Raise it for a large event, and lower it afterwards: it also limits one person's making of accounts.
