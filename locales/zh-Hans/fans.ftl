notice-fan-requested = 已申请关注{ $name }。
notice-request-taken-back = 已撤回关注{ $name }的申请。
take-request-back = 撤回申请
ask-to-follow = 申请关注
news-fan-requested = 申请关注你
news-request-approved = 通过了你的关注申请
refused-must-be-approved = 这次抽奖只限{ $name }的粉丝，而关注需要对方通过。请先申请关注，通过后再参与。
