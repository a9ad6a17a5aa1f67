skip = 跳到正文
language-name = 简体中文
offline = 网络连接失败，请检查网络后重试，不会重复提交。
session-ended = 登录已失效，请重新登录。
sign-in = 登录
nav-site = 网站导航
lotteries = 抽奖
diners = 食客
notifications = 通知
unread = 条未读
admin = 管理
my-account = 我的账号
my-profile = 我的主页
suggestions = 可能认识的人
my-entries = 我的抽奖
redeem = 兑奖
settings = 设置
sign-out = 退出登录
sign-up = 注册
won = 你中奖了！
won-see = 查看如何领奖
optional = （选填）
password-hint = 至少 10 个字符。
photo-hint = JPEG、PNG 或 WebP，不超过 10 MB。
upload = 上传
search-label = 名字或用户名
search = 搜索
pages = 翻页
previous = 上一页
next = 下一页
qr-code = 二维码
loopback = 链接和二维码指向本机，手机无法打开。请把 POTLUCK_PUBLIC_URL 设为客人能访问的地址。
overview = 概览
audit-log = 操作记录
mark-you = 你
mark-friends = 互相关注
mark-follows-you = 关注了你
unfollow = 取关
follow = 关注
dismiss = 不再推荐{ $name }
suggestions-more = 发现更多食客
closed-at = 已于 { $time }截止
closes-at = { $time }截止
hosted-by = 由{ $name }主办
count-entrants = 人参与
entered = 已参与
digest-rules = 规则校验码
digest-entrants = 名单校验码
cancelled-because = 本次抽奖已取消：{ $reason }
closed-early = 主办方提前截止了本次抽奖，原定截止时间为 { $time }。
closed-late = 名单是在 drand 随机数公布之后才锁定的，因此服务器运营者有可能事先知道随机数。
replace = 补抽
public-reason = 原因（将公开显示）
replace-yes = 取消其资格并补抽
unfilled = 该奖项无人获得。
replaced = { $who }的中奖资格已取消，补抽给{ $successor }：{ $reason }
unrevealed = 已开奖，即将揭晓。
request-id = 请求编号
go-back = 返回页面
go-home = 回到首页
translated = { $text }
problem-in-field = { $field }：{ $problem }
time-in-zone = { $time }（{ $id ->
    [Asia-Shanghai] 北京时间
    [Asia-Chongqing] 北京时间
    [Asia-Harbin] 北京时间
    [PRC] 北京时间
    [Asia-Hong_Kong] 香港时间
    [Asia-Macau] 澳门时间
    [Asia-Taipei] 台北时间
    [Asia-Singapore] 新加坡时间
    [Asia-Kuala_Lumpur] 吉隆坡时间
    [Asia-Tokyo] 东京时间
    [Asia-Seoul] 首尔时间
    [Australia-Sydney] 悉尼时间
    [Europe-London] 伦敦时间
    [Europe-Paris] 巴黎时间
    [America-New_York] 纽约时间
    [America-Toronto] 多伦多时间
    [America-Los_Angeles] 洛杉矶时间
    [America-Vancouver] 温哥华时间
   *[other] { $zone }
}）
unclear-answer = 未能确认操作结果，请重试，不会重复提交。
days-left = 还剩#天
hours-left = 还剩#小时
time-left = 还剩#
page-empty = 这一页没有内容。
photo-again = 图片尚未保存，请重新选择。
cancelled-at = 已于 { $time }取消
account-gone = 账号已停用或注销
replaced-by-nobody = { $who }的中奖资格已取消，且无人可以补抽：{ $reason }
replace-nobody-left = 已无人可以补抽。该中奖者将永久失去奖品，此名额将空缺。
replace-next-gone = 下一位的账号已停用或注销。奖品会补抽给TA，但TA无法领取，届时可以再次补抽。
withdraw-prize-yes = 确认收回奖品
share = 分享
link-copied = 链接已复制。
terms = 使用条款
privacy = 隐私政策
contact = 联系我们
page-version = 版本 { $id }，{ $date }
opens-at = { $time }开始
number = { $id } 号
name-and-number = { $name }（{ $number }）
