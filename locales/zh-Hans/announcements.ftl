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
tell-the-fans = 通知粉丝
reach = 现在发出可以通知到
reach-told = 站内通知
reach-told-hint = 所有未关闭本店消息的粉丝
reach-mailed = 邮件
reach-mailed-hint = 已确认邮箱并同意接收优惠的粉丝
reach-pushed = 手机推送
reach-pushed-hint = 开启了通知的粉丝
announcement-limits = 邮件和手机推送只在本店时间 09:00 至 21:00 发出。每位粉丝七天内最多通过这两种方式收到两条，所有餐厅合计。
letters-take-hours = 按本站的发送速度，邮件大约需要 { $n } 个白天小时才能发完。管理员可以调整速度。
letters-take-too-long = 按本站的发送速度，在通知有效的七天内只能发出约 { $n } 封邮件。请管理员调高速度。
letter-lacks-contact = 优惠邮件应写明发件方的联系方式，请为本店填写地址或电话。
send-trial-letter = 先给我试发一封
announce-at = 发送时间
announce-at-hint = 留空则立即发出。
places-clock = 本店现在的时间是 { $time }。
announce = 发出通知
announcement-waits = 将于 { $time } 发出
announcement-waits-text = 在此之前，你可以修改笔记，也可以取消。
announcement-begins = 正在发出
see-figures = 查看目前的数字
call-off = 取消发送
announced-at = 已于 { $time } 发出
told-hint = 已收到站内通知的粉丝
mailed-hint = 邮件已交给邮件服务的粉丝
pushed-hint = 消息已交给推送服务的粉丝
fans-opened = 打开了链接
opened-hint = 30 天内每位粉丝只计一次；有些邮件扫描程序也会打开链接
fans-unsubscribed = 退订
unsubscribed-hint = 30 天内通过这封邮件的链接退订
announcement-is-stopped = 已停止，不会再发出。
stop-the-rest = 停止尚未发出的部分
stop-the-rest-ask = 已发出的无法撤回，这条笔记也不能再次通知。
stop-the-rest-yes = 确定停止
other-announcements = 本店的其他通知
told-and-opened = 通知 { $told } 人，{ $opened } 人打开
notice-announced = 通知正在发出。
notice-announcement-waits = 通知将按时发出。
notice-called-off = 已取消，没有通知任何人。
notice-rest-stopped = 通知已开始发出，其余部分已停止。
notice-trial-letter = 邮件正在发往 { $address }。
problem-announce-time = 请选择未来 { $n } 天内的时间，或者留空。
notice-muted = 你不会再收到 { $name } 的消息。
notice-unmuted = 已恢复接收 { $name } 的消息。
your-places = 你关注的餐厅
muting-hint = 设为免打扰后，不会再收到这家餐厅的消息，它的笔记仍会出现在动态里。
mute = 免打扰
unmute = 取消免打扰
mute-or-unmute = 免打扰设置
