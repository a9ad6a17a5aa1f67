mail-confirm-subject = 請確認你在{ $site }的電郵地址
mail-confirm-body =
    如要讓 @{ $handle } 使用這個地址，請在三天內開啟以下連結：

    { $url }

    如你沒有提出要求，請不用理會。
mail-reset-subject = 重設你在{ $site }的密碼
mail-reset-body =
    如要為 @{ $handle } 設定新密碼，請在一小時內開啟以下連結：

    { $url }

    如你沒有提出要求，請不用理會，你的密碼沒有改變。
mail-won-subject = 恭喜得獎：{ $prize }
mail-reminder-subject = 你的獎品尚待領取：{ $prize }
mail-won-body =
    你在「{ $title }」贏得{ $prize }，請於 { $deadline }前領取。

    登入即可查看換領碼：

    { $url }
mail-weekly-subject = { $site }：你追蹤的餐廳本週動態
mail-weekly-body =
    { $notes }

    你的動態可能還有更多：
    { $feed }

    這封電郵是你訂閱的。如要停收：
    { $url }
mail-invitation-subject = { $site }誠邀你加入
mail-invitation-body =
    { $name }：

    { $lines }你是{ $site }名單上的會員。食客在這裏互相追蹤、分享食記和參加抽獎。如想加入，請在 30 天內開啟以下連結：

    { $url }

    在你接受邀請前，只有網站管理員看得到你的資料。如不想加入，請不用理會這封電郵。
mail-code-subject = 你的驗證碼是 { $code }
mail-code-body =
    你在{ $site }的驗證碼是 { $code }。

    請在十分鐘內，於索取驗證碼的頁面輸入。切勿告訴任何人，包括我們的員工。

    如你沒有索取，請不用理會這封電郵。

    { $url }
mail-proof-body =
    如要更改或刪除你在{ $site }的帳戶，請在十分鐘內輸入 { $code }。切勿告訴任何人。

    如你沒有索取，即有人登入了你的帳戶。請到「設定」登出所有其他裝置。

    { $url }
mail-data-subject = 你在{ $site }的個人資料
mail-data-body =
    你要求索取{ $site }所持有關於你的資料，請在三天內下載：

    { $url }

    任何人得到這個連結都能讀取資料，請勿轉發。如你沒有提出要求，請不用理會。
