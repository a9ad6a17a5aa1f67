problem-on-a-card = { $name } is on another card already. Take it off that one first.
card-has-ended = This card has ended. Diners who had begun it can still fill it.
refused-card-of-others = You can do that only for places that you manage.
audit-card-made = Made a stamp card
audit-card-changed = Changed a stamp card
audit-card-ended = Ended a stamp card
