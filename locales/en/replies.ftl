who-may-reply = Who may reply
replies-followed = Replies: people I follow
replies-everyone = Replies: anyone
replies-nobody = No replies
