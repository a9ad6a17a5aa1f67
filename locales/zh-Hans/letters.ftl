mail-unsubscribe = 退订
