just-now = 剛剛
minutes-ago = { $n } 分鐘前
hours-ago = { $n } 小時前
days-ago = { $n } 天前
photo-by = { $name }的相片
note-by = { $name }的食記
edited = 已編輯
friends-only = 只限好友
for-everyone = 公開
pinned = 置頂
read-on = 閱讀全文
like = 讚好
unlike = 收回讚好
note-prompt = 吃了甚麼？
note-where = 在哪裏？
note-audience = 誰可以看
add-photos = 加入相片
describe-photos = 描述相片
photo-description = 第 { $n } 張相片的內容
post-as = 發佈身份
as-myself = 以本人身份
as-place = 以{ $name }的身份
post = 發佈
write-note = 寫食記
note-limits = 最多 1,000 字和四張相片。粉絲是追蹤你的人，好友是你也有追蹤的粉絲。
edit-note = 編輯食記
back-to-note = 返回食記
to-feed = 前往動態
pin = 置頂
unpin = 取消置頂
take-off = 移出餐廳頁面
put-back = 放回餐廳頁面
note-is-off-page = 這篇食記已被移出餐廳頁面，在其他地方仍會顯示。
delete-note = 刪除食記
delete-note-ask = 相片、讚好和回覆會一併刪除。相片的副本最多可能再顯示一小時。
delete-note-yes = 確定刪除
company-likes = { $n ->
    [0] { $named ->
        [one] { $first }讚好
       *[two] { $first }和{ $second }讚好
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 位你追蹤的人讚好
       *[two] { $first }、{ $second }和另外 { $n } 位你追蹤的人讚好
    }
}
news-liked = { $n ->
    [0] { $named ->
        [one] { $first }讚好了你的食記
       *[two] { $first }和{ $second }讚好了你的食記
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 人讚好了你的食記
       *[two] { $first }、{ $second }和另外 { $n } 人讚好了你的食記
    }
}
feed = 動態
feed-everyones = 你還未追蹤任何人，先看看大家在吃甚麼。
feed-quiet = 你追蹤的人暫時沒有食記給你看，先看看大家在吃甚麼。
feed-empty = 還沒有食記。來寫第一篇，或追蹤其他人吧。
notes = 食記
mentions = 食客怎樣說
more-mentions = 更多食客的食記
no-notes = 暫時沒有食記。
older-notes = 較早的食記
write-as-place = 以這間餐廳的身份發佈
ate-here = 我來吃過
weekly-letter = 每週電郵
letter-choice = 我追蹤的餐廳如有新食記，每星期以電郵通知我一次。
letter-needs-address = 確認電郵地址後，便可每星期收到你所追蹤餐廳的動態。
letter-stop = 停止寄送
letter-is-off = 你已取消訂閱，可以在「設定」重新開啟。
fans-only = 只限粉絲
photos-may-be-kept = 如你收窄可看的範圍，相片的副本最多可能再顯示一小時。
saved-notes = 我的收藏
save-note = 收藏
unsave-note = 取消收藏
saved-empty = 打開一篇食記並按「收藏」，便會放在這裏。只有你看得到。
notice-note-saved = 已收藏，只有你看得到。
notice-note-unsaved = 已從收藏移除。
search-everything = 菜式、餐廳或名字
more-places = 更多餐廳
more-diners = 繼續尋找食客
latest-notes = 大家的最新食記
note-search-unfinished = 暫時找不到包含這些字的食記，按「下一頁」可再往前找。
nothing-found = 找不到結果。試試減少字詞，或只輸入一部分。
close-viewer = 關閉
all-photos = 所有相片
no-photos = 暫時沒有相片。
photo-of-date = { $date }發佈的相片
photos = 相片
sign-in-to-see = 登入後或許看得到
taken-off = 已移出這一頁的食記
problem-taken-off = 被餐廳移出頁面的食記，不能改到另一間餐廳。
photo-one-too-many = 未有加入 #：每篇食記最多 { $n } 張相片。
photo-unreadable = 未有加入 #：檔案是空的，或不是可讀取的圖片。
describe-photo = 相片內容
drop-photo = 不用這張相片
sending-photos = 正在上載相片
draft-photos-again = 文字已保留，但相片沒有，請重新選擇。
unsent-words = 以下是你寫的內容，請先複製再繼續。
refused-save-blocked = 你不能收藏這篇食記。
