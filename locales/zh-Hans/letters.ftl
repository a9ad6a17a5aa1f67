mail-unsubscribe = 退订
mail-confirm-button = 确认这个邮箱
mail-reset-button = 设置新密码
mail-invitation-button = 接受邀请
mail-code-button = 查看我的兑换码
mail-report-button = 打开报表
mail-a-photo = 一张新照片
mail-note-button = 查看笔记
