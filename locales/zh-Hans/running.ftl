room-size = 同一 Wi-Fi 下最多可注册的人数
room-size-hint = 大型活动前调高，结束后请调回：它也限制同一个人批量注册账号。
