room-size = 同一個 Wi-Fi 最多有多少位客人註冊
room-size-hint = 舉辦大型活動時調高，之後請調低：這也限制同一人可以開設的帳戶數目。
mail-desk = 電郵
send-test-letter = 寄出測試電郵
failed-mail = 未能寄出的電郵
failed-mail-none = 最近 30 天沒有。郵件伺服器接收後才被退回的電郵不會在這裏顯示。
failed-mail-lately = 最近一星期有 { $n } 封電郵未能寄出
letter-waits = 將會重試
letter-given-up = 未寄出
mail-test-subject = 來自{ $site }的測試電郵
mail-test-body =
    你的網站可以正常寄出電郵。未能寄出的電郵會列在這裏：

    { $url }
problem-test-letter = 電郵未能寄出：{ $cause }
notice-test-letter = 郵件伺服器已接收。請查看該郵箱的收件箱和垃圾郵件。
resend = 重新發送
resend-all = 全部重新發送
resend-all-hint = 由這一頁起標示為「未寄出」的電郵，每按一次最多 1,000 封。
notice-resent = 將會重寄 { $n } 封電郵，已不適用的除外。
notice-nothing-to-resend = 已經處理過了。
audit-mail-resent = 重寄了未能寄出的電郵
