mail-confirm-subject = 请确认你在{ $site }的邮箱
mail-confirm-body =
    如需为 @{ $handle } 绑定此邮箱，请在三天内打开以下链接：

    { $url }

    如果这不是你本人的操作，请忽略本邮件。
mail-reset-subject = 重置你在{ $site }的密码
mail-reset-body =
    如需为 @{ $handle } 设置新密码，请在一小时内打开以下链接：

    { $url }

    如果这不是你本人的操作，请忽略本邮件，你的密码不会改变。
mail-won-subject = 你中奖了：{ $prize }
mail-reminder-subject = 你的奖品还未领取：{ $prize }
mail-won-body =
    你在“{ $title }”中获得了{ $prize }，请在 { $deadline } 之前领取。

    登录后即可查看兑奖码：

    { $url }
mail-weekly-subject = { $site }：你关注的餐厅本周动态
mail-weekly-body =
    { $notes }

    更多内容请看动态：
    { $feed }

    这封信是你订阅的，如需退订：
    { $url }
mail-invitation-subject = { $site }邀请你加入
mail-invitation-body =
    { $name }，你好：

    { $lines }你在{ $site }的会员名单上。在这里，食客们互相关注、分享用餐笔记、参与抽奖。如愿加入，请在 30 天内打开以下链接：

    { $url }

    在你接受邀请之前，只有管理员能看到你的资料。如不想加入，请忽略本邮件。
mail-code-subject = 你的验证码是 { $code }
mail-code-body =
    你在{ $site }的验证码是 { $code }。

    请在十分钟内，回到申请验证码的页面输入。不要告诉任何人，包括我们的员工。

    如果不是你本人申请的，请忽略本邮件。

    { $url }
mail-proof-body =
    要更改或删除你在{ $site }的账号，请在十分钟内输入 { $code }。不要告诉任何人。

    如果不是你本人申请的，说明有人登录了你的账号。请前往设置，退出其他所有设备。

    { $url }
mail-data-subject = 你在{ $site }的数据
mail-data-body =
    你申请了{ $site }所保存的个人数据副本，请在三天内下载：

    { $url }

    任何拿到此链接的人都能查看，请勿转发。如果不是你本人申请的，请忽略本邮件。
