voucher-expired = 这张礼券已过期。
voucher-holder-gone = 请勿发放：该食客的账号已停用或注销，请联系店长。
voucher-void = 这张礼券已被收回，不再有效。
refused-own-voucher = 这是你自己的礼券，请让同事为你兑换。
audit-voucher-used = 兑换了礼券
voucher-confirmed = 已确认，请发放。
voucher-already-used = 请勿发放：这张礼券已经用过。
news-voucher-expiring = 这张礼券即将过期。
mail-voucher-subject = 你的礼券即将过期：{ $gift }
mail-voucher-body =
    你的礼券“{ $gift }”可在{ $places }使用，请在 { $deadline }之前使用。

    登录后，在收银台出示兑奖码：
    { $url }

    { $contact }

    如不想再收到此类邮件，请关闭优惠邮件：
    { $stop }
wallet = 卡包
wallet-prize = 你的奖品
wallet-reward = 集满奖励
wallet-thanks = 感谢参与
wallet-more = 还可以使用
wallet-earlier = 已使用、已过期或暂不可用
wallet-empty = 暂时没有可用的内容。你的奖品、礼券和集点卡都会放在这里。
show-at-till = 请在收银台出示。
