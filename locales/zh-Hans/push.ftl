offline-title = 没有网络连接
offline-text = 手机没有联网，或者暂时连不上本站。
offline-retry = 重试
