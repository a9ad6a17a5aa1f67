who-may-reply = 谁可以回复
replies-followed = 回复：我关注的人
replies-everyone = 回复：所有人
replies-nobody = 不允许回复
