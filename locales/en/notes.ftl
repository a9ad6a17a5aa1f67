just-now = Just now
minutes-ago = { $n } min ago
hours-ago = { $n } h ago
days-ago = { $n ->
    [one] { $n } day ago
   *[other] { $n } days ago
}
photo-by = A photo by { $name }
note-by = A note by { $name }
edited = Edited
friends-only = Friends only
for-everyone = For everyone
pinned = Pinned
read-on = Read on
like = Like
unlike = Unlike
note-prompt = What did you eat?
note-where = Where?
note-audience = Who may read it
add-photos = Add photos
describe-photos = Describe the photos
photo-description = What photo { $n } shows
post-as = Post as
as-myself = As myself
as-place = As { $name }
post = Post
write-note = Write a note
note-limits = Up to 1,000 characters and four photos. Fans are those who follow you, and friends are fans whom you follow back.
edit-note = Edit the note
back-to-note = Back to the note
to-feed = To your feed
pin = Pin
unpin = Unpin
take-off = Take off the place's page
put-back = Put back on the place's page
note-is-off-page = This note was taken off the place's page. It still shows everywhere else.
delete-note = Delete the note
delete-note-ask = Its photos, likes and replies go with it. A copy of a photo may still show for up to an hour.
delete-note-yes = Yes, delete it
company-likes = { $n ->
    [0] { $named ->
        [one] Liked by { $first }
       *[two] Liked by { $first } and { $second }
    }
   *[other] { $named ->
        [one] Liked by { $first } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow
       *[two] Liked by { $first }, { $second } and { $n } { $n ->
            [one] other
           *[other] others
        } you follow
    }
}
news-liked = { $n ->
    [0] { $named ->
        [one] { $first } liked your note
       *[two] { $first } and { $second } liked your note
    }
   *[other] { $named ->
        [one] { $first } and { $n } { $n ->
            [one] other
           *[other] others
        } liked your note
       *[two] { $first }, { $second } and { $n } { $n ->
            [one] other
           *[other] others
        } liked your note
    }
}
feed = Feed
feed-everyones = You follow nobody yet, so here is what everyone is eating.
feed-quiet = Those you follow have no notes for you yet, so here is what everyone is eating.
feed-empty = No notes yet. Write the first, or find someone to follow.
notes = Notes
mentions = What diners say
more-mentions = More from diners
no-notes = No notes to show yet.
older-notes = Older notes
write-as-place = Post as this place
ate-here = I ate here
weekly-letter = Weekly email
letter-choice = Once a week, mail me what the places that I follow have posted, if they have.
letter-needs-address = Confirm an email address, and you can have a weekly email of what your places post.
letter-stop = Stop sending it
letter-is-off = You are unsubscribed. You can turn it on again in your settings.
fans-only = Fans only
photos-may-be-kept = If you narrow who may read it, copies of its photos may still show for up to an hour.
saved-notes = Saved notes
save-note = Save
unsave-note = Unsave
saved-empty = Open a note and save it, and it waits here. Only you see these.
notice-note-saved = Saved. Only you can see that.
notice-note-unsaved = Removed from your saved notes.
search-everything = A dish, a place or a name
more-places = More places
more-diners = Look further among diners
latest-notes = The latest from everyone
note-search-unfinished = No note so far has those words. Next looks further back.
nothing-found = Nothing was found. Try fewer words, or a part of one.
close-viewer = Close
all-photos = All photos
no-photos = No photos to show yet.
photo-of-date = A photo posted on { $date }
photos = Photos
sign-in-to-see = Sign in, in case it is for you
taken-off = Notes taken off this page
problem-taken-off = A note that a place has taken off its page can't be moved to another place.
photo-one-too-many = # is left out: a note has at most { $n } photos.
photo-unreadable = # is left out: it is empty, or no picture that can be read.
describe-photo = What it shows
drop-photo = Leave this photo out
sending-photos = Sending the photos
draft-photos-again = Your words were kept, but not your photos. Choose them again.
unsent-words = Here is what you wrote. Copy it before you go on.
refused-save-blocked = You can't save this note.
