suggestions-lead = 先追蹤幾位，之後的推薦會更合你口味。
suggestions-empty = 暫時沒有新的推薦。
find-diners = 尋找食客
edit-profile = 編輯個人資料
unblock = 解除封鎖
more = 更多
show-qr = 顯示二維碼
remove-fan = 移除這位粉絲
remove-fan-ask = 對方將不再追蹤你，也不會收到通知。
remove-fan-yes = 確定移除
block = 封鎖
block-ask = 你們將不能互相追蹤。
block-yes = 確定封鎖
moderate = 管理這個帳戶
joined = { $date }加入
count-fans = 粉絲
count-following = 追蹤中
count-common = 共同追蹤
count-known-fans = 位我追蹤的人也在追蹤
lists = 名單
profile-tab = 主頁
profile-lists-hidden = 這位食客沒有公開追蹤和粉絲名單。
hosting = 主辦的抽獎
both-follow = 你們都在追蹤
wins = 得獎記錄
see-lotteries = 看看抽獎
guest-pitch = 註冊後即可追蹤食客、看看你們都認識誰，並參加抽獎。
scan-to-follow = 掃描即可追蹤
search-unfinished = 暫時未找到，下一頁會繼續尋找。
search-empty = 這裏沒有這個名字的人。
see-everyone = 查看所有人
list-fans = 粉絲
list-fans-empty = 還沒有粉絲。
list-following = 追蹤中
list-following-empty = 還未追蹤任何人。
list-friends = 好友
list-friends-empty = 還沒有互相追蹤的好友。
list-common = 共同追蹤
list-common-empty = 你們沒有共同追蹤的人。
list-known-fans = 我認識的粉絲
list-known-fans-empty = 你追蹤的人都沒有追蹤這位食客。
list-discover = 探索
list-discover-empty = 對方追蹤的人，你都已經追蹤了。
reason-directory = 也是這裏的食客
reason-lottery = 與你參加過同一場抽獎
reason-popular = 人氣之選
reason-taste = 口味與你相近的人也在追蹤
reason-followed-by = { $n ->
    [0] { $named ->
        [one] { $first }也在追蹤
       *[two] { $first }和{ $second }也在追蹤
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 人也在追蹤
       *[two] { $first }、{ $second }和另外 { $n } 人也在追蹤
    }
}
company-follows = { $n ->
    [0] { $named ->
        [one] { $first }也在追蹤
       *[two] { $first }和{ $second }也在追蹤
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 位你追蹤的人也在追蹤
       *[two] { $first }、{ $second }和另外 { $n } 位你追蹤的人也在追蹤
    }
}
reason-their-friend = { $name }的好友
reason-they-follow = { $name }也在追蹤
reason-follows-them = 正在追蹤{ $name }
