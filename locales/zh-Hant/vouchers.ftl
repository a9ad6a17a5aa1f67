voucher-expired = 這張禮券已過期。
voucher-holder-gone = 請勿派發：這位食客的帳戶已停用或刪除。請詢問店長。
voucher-void = 這張禮券已被收回，不再有效。
refused-own-voucher = 這是你自己的禮券，請同事代為處理。
audit-voucher-used = 收取了禮券
voucher-confirmed = 已確認，請派發。
voucher-already-used = 請勿派發：這張禮券已用過。
news-voucher-expiring = 這張禮券快將到期。
mail-voucher-subject = 你的禮券快將到期：{ $gift }
mail-voucher-body =
    你的禮券（{ $gift }）可在{ $places }使用，請於 { $deadline }前換領。

    請登入，並在收銀處出示換領碼：
    { $url }

    { $contact }

    如不想再收到這類提示，請停收優惠電郵：
    { $stop }
wallet = 錢包
wallet-prize = 你贏得的獎品
wallet-reward = 儲滿印花的獎賞
wallet-thanks = 多謝參加
wallet-more = 你還有
wallet-earlier = 已使用、已過期或暫停
wallet-empty = 暫時沒有可用的東西。你的獎品、禮券和印花卡都會放在這裏。
show-at-till = 請在收銀處出示。
