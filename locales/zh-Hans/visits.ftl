problem-on-a-card = { $name }已在另一张集点卡上，请先将它从那张卡移除。
card-has-ended = 这张集点卡已结束。已经开始集点的食客仍可集满。
refused-card-of-others = 你只能为自己管理的餐厅进行此操作。
audit-card-made = 创建了集点卡
audit-card-changed = 修改了集点卡
audit-card-ended = 结束了集点卡
