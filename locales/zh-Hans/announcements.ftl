mail-announcement-subject = { $place }：{ $words }
mail-mute-link = 不再接收这家餐厅的消息
mail-announcement-body =
    { $words }

    { $url }

    你关注了 { $place }。如果只是不想再收到这一家的消息：
    { $mute }

    { $contact }

    你同意过接收 { $site } 的优惠邮件。全部退订：
    { $stop }
news-announced = { $name } 有新消息
