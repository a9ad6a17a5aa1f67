just-now = 刚刚
minutes-ago = { $n } 分钟前
hours-ago = { $n } 小时前
days-ago = { $n } 天前
photo-by = { $name }的照片
note-by = { $name }的笔记
edited = 已编辑
friends-only = 仅好友可见
for-everyone = 所有人可见
pinned = 置顶
read-on = 全文
like = 点赞
unlike = 取消点赞
note-prompt = 今天吃了什么？
note-where = 在哪家吃的？
note-audience = 谁可以看
add-photos = 添加照片
describe-photos = 为照片添加描述
photo-description = 第 { $n } 张照片的内容
post-as = 发布身份
as-myself = 以个人名义
as-place = 以{ $name }的名义
post = 发布
write-note = 写笔记
note-limits = 最多 1,000 字、四张照片。粉丝是关注你的人，好友是与你互相关注的人。
edit-note = 编辑笔记
back-to-note = 返回笔记
to-feed = 回到动态
pin = 置顶
unpin = 取消置顶
take-off = 移出餐厅主页
put-back = 放回餐厅主页
note-is-off-page = 这条笔记已被移出餐厅主页，在其他地方仍会显示。
delete-note = 删除笔记
delete-note-ask = 照片、点赞和回复会一并删除。照片的副本最多可能再显示一小时。
delete-note-yes = 确认删除
company-likes = { $n ->
    [0] { $named ->
        [one] { $first }赞过
       *[two] { $first }和{ $second }赞过
    }
   *[other] { $named ->
        [one] 你关注的{ $first }和另外 { $n } 人赞过
       *[two] 你关注的{ $first }、{ $second }和另外 { $n } 人赞过
    }
}
news-liked = { $n ->
    [0] { $named ->
        [one] { $first }赞过
       *[two] { $first }和{ $second }赞过
    }
   *[other] { $named ->
        [one] { $first }和另外 { $n } 人赞过
       *[two] { $first }、{ $second }和另外 { $n } 人赞过
    }
}
feed = 动态
feed-everyones = 你还没有关注任何人，先看看大家在吃什么。
feed-quiet = 你关注的人还没有可看的笔记，先看看大家在吃什么。
feed-empty = 还没有笔记。写下第一条，或去关注别人。
notes = 笔记
mentions = 食客怎么说
more-mentions = 更多食客笔记
no-notes = 还没有可看的笔记。
older-notes = 更早的笔记
write-as-place = 以餐厅名义发布
ate-here = 我也吃过
weekly-letter = 每周来信
letter-choice = 每周一次，把我关注的餐厅发布的内容寄给我（没有新内容则不寄）。
letter-needs-address = 确认邮箱后，即可每周收到你关注的餐厅发布的内容。
letter-stop = 退订
letter-is-off = 你已退订，可以随时在设置中重新开启。
fans-only = 仅粉丝可见
photos-may-be-kept = 如果缩小可见范围，照片的副本最多可能再显示一小时。
saved-notes = 收藏的笔记
save-note = 收藏
unsave-note = 取消收藏
saved-empty = 打开一篇笔记并收藏，它就会出现在这里。只有你自己能看到。
notice-note-saved = 已收藏，只有你自己能看到。
notice-note-unsaved = 已取消收藏。
search-everything = 菜名、餐厅或名字
more-places = 更多餐厅
more-diners = 继续查找食客
latest-notes = 大家的最新笔记
note-search-unfinished = 目前还没找到含这些词的笔记。点下一页可继续往前找。
nothing-found = 没有找到。试试少用几个词，或只用词的一部分。
close-viewer = 关闭
all-photos = 全部照片
no-photos = 还没有照片。
photo-of-date = 发布于{ $date }的照片
photos = 照片
sign-in-to-see = 登录看看是否对你可见
taken-off = 已从本页撤下的笔记
problem-taken-off = 被餐厅从主页撤下的笔记不能改为其他餐厅。
photo-one-too-many = 未添加 #：一篇笔记最多 { $n } 张照片。
photo-unreadable = 未添加 #：文件是空的，或不是能读取的图片。
describe-photo = 照片里是什么
drop-photo = 去掉这张照片
sending-photos = 正在上传照片
draft-photos-again = 文字已保留，照片没有。请重新选择照片。
unsent-words = 这是你写的内容，请先复制再继续。
refused-save-blocked = 你无法收藏这条笔记。
