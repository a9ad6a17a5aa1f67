notice-fan-requested = You have asked to follow { $name }.
notice-request-taken-back = Your request to follow { $name } is taken back.
take-request-back = Cancel request
ask-to-follow = Ask to follow
news-fan-requested = asks to follow you
news-request-approved = approved your request to follow
refused-must-be-approved = This lottery is for fans of { $name }, who approves each one. Ask to follow, and enter once you are approved.
