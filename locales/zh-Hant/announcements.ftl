mail-announcement-subject = { $place }：{ $words }
mail-mute-link = 不再接收這間餐廳的消息
mail-announcement-body =
    { $words }

    { $url }

    你正在追蹤{ $place }。如只想停收這間餐廳的消息：
    { $mute }

    { $contact }

    你曾同意接收{ $site }的優惠資訊。如要全部停收：
    { $stop }
news-announced = { $name }有新消息
refused-already-announced = 這篇食記已經公告過。每篇只能公告一次。
refused-not-announceable = 只有餐廳的公開食記才可以公告。
trial-needs-address = 要把電郵寄給自己，請先到「設定」確認電郵地址。
audit-announced = 公告了食記
audit-announcement-stopped = 取消了公告
tell-the-fans = 通知粉絲
reach = 現時可接觸的人數
reach-told = 網站通知
reach-told-hint = 所有未把這間餐廳設為靜音的粉絲
reach-mailed = 電郵
reach-mailed-hint = 已確認電郵地址並同意接收優惠的粉絲
reach-pushed = 手機通知
reach-pushed-hint = 已開啟通知的粉絲
announcement-limits = 電郵和手機通知只會在餐廳當地時間 09:00 至 21:00 發出。所有餐廳合計，每位粉絲每星期最多以這些方式收到兩則公告。
letters-take-hours = 按網站的發送速度，寄完電郵約需日間 { $n } 小時。管理員可以調整速度。
letters-take-too-long = 按網站的發送速度，在公告有效的一星期內只能寄出約 { $n } 封電郵。請管理員加快速度。
letter-lacks-contact = 優惠電郵應列明寄件人的聯絡方法。請為這間餐廳填上地址或電話。
send-trial-letter = 先寄一封給我
announce-at = 發出時間
announce-at-hint = 留空即現在發出。
places-clock = 餐廳當地現在是 { $time }。
announce = 發出公告
announcement-waits = 將於 { $time }發出
announcement-waits-text = 在此之前，你可以修改食記或取消公告。
announcement-begins = 正在發出
see-figures = 查看目前的數字
call-off = 取消公告
announced-at = 已於 { $time }公告
told-hint = 收到網站通知的粉絲
mailed-hint = 電郵已交給郵件服務的粉絲
pushed-hint = 訊息已交給手機推送服務的粉絲
fans-opened = 開啟了連結
opened-hint = 每位粉絲計一次，以 30 天為限。部分郵件掃描程式也會開啟連結
fans-unsubscribed = 取消訂閱
unsubscribed-hint = 30 天內經這封電郵的連結取消
announcement-is-stopped = 公告已停止，不會再發出。
stop-the-rest = 停止發出餘下的
stop-the-rest-ask = 已發出的不會收回。這篇食記不能再次公告。
stop-the-rest-yes = 確定停止
other-announcements = 這間餐廳的其他公告
told-and-opened = 通知了 { $told } 人，{ $opened } 人開啟
notice-announced = 正在發出。
notice-announcement-waits = 屆時便會發出。
notice-called-off = 已取消，沒有人收到通知。
notice-rest-stopped = 公告已開始發出，餘下的已停止。
notice-trial-letter = 電郵正寄往 { $address }。
problem-announce-time = 請選擇未來 { $n } 天內的時間，或留空。
notice-muted = 已把{ $name }設為靜音，不會再收到其公告。
notice-unmuted = 已取消{ $name }的靜音。
your-places = 你追蹤的餐廳
muting-hint = 設為靜音的餐廳不會向你發公告，其食記仍會在你的動態出現。
mute = 靜音
unmute = 取消靜音
mute-or-unmute = 靜音設定
