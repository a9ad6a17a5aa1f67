room-size = 同一 Wi-Fi 下最多可注册的人数
room-size-hint = 大型活动前调高，结束后请调回：它也限制同一个人批量注册账号。
mail-desk = 邮件
send-test-letter = 发送测试邮件
failed-mail = 未能发出的邮件
failed-mail-none = 最近 30 天没有。邮件服务器接收后才退回的邮件不会显示在这里。
failed-mail-lately = 最近一周有 { $n } 封邮件未能发出
letter-waits = 稍后重试
letter-given-up = 未发送
mail-test-subject = 来自{ $site }的测试邮件
mail-test-body =
    网站的邮件可以正常送达。未能发出的邮件列在这里：

    { $url }
problem-test-letter = 邮件未能发出：{ $cause }
notice-test-letter = 邮件服务器已接收。请查看该邮箱的收件箱和垃圾邮件。
resend = 重新发送
resend-all = 全部重新发送
resend-all-hint = 从本页起所有标为“未发送”的邮件，每次最多 1,000 封。
notice-resent = 将重新发送 { $n } 封邮件，已不再适用的除外。
notice-nothing-to-resend = 该邮件已处理过。
audit-mail-resent = 重新发送了失败的邮件
