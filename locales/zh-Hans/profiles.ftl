suggestions-lead = 先关注几位，之后的推荐会更合你的口味。
suggestions-empty = 暂时没有新的推荐。
find-diners = 寻找食客
edit-profile = 编辑资料
unblock = 移出黑名单
more = 更多
show-qr = 显示二维码
remove-fan = 移除粉丝
remove-fan-ask = 对方将不再关注你，且不会收到通知。
remove-fan-yes = 确认移除
block = 拉黑
block-ask = 你们将无法互相关注。
block-yes = 确认拉黑
moderate = 管理该食客
joined = 加入于 { $date }
count-fans = 粉丝
count-following = 关注
count-common = 共同关注
count-known-fans = 位我关注的人也关注了TA
lists = 列表
profile-tab = 主页
profile-lists-hidden = 这位食客隐藏了关注和粉丝列表。
hosting = 主办的抽奖
both-follow = 你们都关注了
wins = 中奖记录
see-lotteries = 看看抽奖
guest-pitch = 注册后即可关注食客、查看共同关注，并参与抽奖。
scan-to-follow = 扫码关注
search-unfinished = 暂未找到，可以翻到下一页继续查找。
search-empty = 没有找到这位食客。
see-everyone = 查看所有食客
list-fans = 粉丝
list-fans-empty = 还没有粉丝。
list-following = 关注
list-following-empty = 还没有关注任何人。
list-friends = 好友
list-friends-empty = 还没有互相关注的好友。
list-common = 共同关注
list-common-empty = 你们还没有共同关注的人。
list-known-fans = 我关注的人也关注了TA
list-known-fans-empty = 你关注的人里还没有人关注这位食客。
list-discover = 发现
list-discover-empty = 对方关注的人你都已经关注了。
reason-directory = 也是这里的食客
reason-lottery = 和你参与过同一场抽奖
reason-popular = 人气食客
reason-taste = 和你口味相近的人也关注了TA
reason-followed-by = { $n ->
    [0] { $named ->
        [one] { $first }也在关注
       *[two] { $first }和{ $second }也在关注
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 人也在关注
       *[two] { $first }、{ $second }和另外 { $n } 人也在关注
    }
}
company-follows = { $n ->
    [0] { $named ->
        [one] 你关注的{ $first }也在关注
       *[two] 你关注的{ $first }和{ $second }也在关注
    }
   *[other] { $named ->
        [one] 你关注的{ $first }和另外 { $n } 人也在关注
       *[two] 你关注的{ $first }、{ $second }和另外 { $n } 人也在关注
    }
}
reason-their-friend = { $name }的好友
reason-they-follow = { $name }也在关注
reason-follows-them = 关注了{ $name }
