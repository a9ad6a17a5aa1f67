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
refused-already-announced = 这条笔记已经通知过了，每条笔记只能通知一次。
refused-not-announceable = 只有餐厅的公开笔记才能通知粉丝。
trial-needs-address = 要给自己试发邮件，请先在设置中确认邮箱。
audit-announced = 向粉丝通知了一条笔记
audit-announcement-stopped = 取消了一次粉丝通知
