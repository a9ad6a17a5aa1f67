mail-unsubscribe = Unsubscribe
