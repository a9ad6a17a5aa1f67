suggestions-lead = Follow a few, and the next ones will suit you better.
suggestions-empty = There is nobody new to suggest just now.
find-diners = Find diners
edit-profile = Edit profile
unblock = Unblock
more = More
show-qr = Show QR code
remove-fan = Remove this fan
remove-fan-ask = They will stop following you, and won't be told.
remove-fan-yes = Yes, remove
block = Block
block-ask = Neither of you will be able to follow the other.
block-yes = Yes, block
moderate = Moderate
joined = Joined { $date }
count-fans = { $n ->
    [one] fan
   *[other] fans
}
count-following = following
count-common = in common
count-known-fans = { $n ->
    [one] known fan
   *[other] known fans
}
lists = Lists
profile-tab = Profile
profile-lists-hidden = This diner keeps their lists private.
hosting = Hosting
both-follow = You both follow
wins = Wins
see-lotteries = See the lotteries
guest-pitch = Sign up to follow diners, see whom you both know, and enter lotteries.
scan-to-follow = Scan to follow
search-unfinished = Nobody so far. The next page carries on looking.
search-empty = Nobody goes by that name here.
see-everyone = See everyone
list-fans = Fans
list-fans-empty = No fans yet.
list-following = Following
list-following-empty = Not following anyone yet.
list-friends = Friends
list-friends-empty = No friends yet: friends follow each other.
list-common = In common
list-common-empty = There is nobody whom you both follow.
list-known-fans = Known fans
list-known-fans-empty = Nobody you follow follows this diner.
list-discover = Discover
list-discover-empty = You already follow everyone they do.
reason-directory = Also dines here
reason-lottery = Entered the same lottery as you
reason-popular = Popular here
reason-taste = Followed by diners like you
reason-followed-by = { $n ->
    [0] { $named ->
        [one] Followed by { $first }
       *[two] Followed by { $first } and { $second }
    }
   *[other] { $named ->
        [one] Followed by { $first } and { $n } { $n ->
            [one] other
           *[other] others
        }
       *[two] Followed by { $first }, { $second } and { $n } { $n ->
            [one] other
           *[other] others
        }
    }
}
company-follows = { $n ->
    [0] { $named ->
        [one] Followed by { $first }
       *[two] Followed by { $first } and { $second }
    }
   *[other] { $named ->
        [one] Followed by { $first } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow
       *[two] Followed by { $first }, { $second } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow
    }
}
reason-their-friend = Friends with { $name }
reason-they-follow = Followed by { $name }
reason-follows-them = Follows { $name }
