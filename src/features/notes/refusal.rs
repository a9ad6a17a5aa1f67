//! Why something may not be done with a note.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum NoteRefusal {
    /// A block stands between the diner and the author.
    Blocked,
    NoReplies,
    NotYourNote,
    NotYourPlace,
    NotYourReply,
    RepliesFull,
    /// Only those whom the author follows may reply.
    RepliesOfFollowed,
    ReplyBlocked,
    SaveBlocked,
}

impl Refusal for NoteRefusal {
    fn reason(&self) -> Reason {
        Reason::Forbidden(match self {
            Self::Blocked => message("refused-like-blocked"),
            Self::NotYourNote => message("refused-not-your-note"),
            Self::NotYourPlace => message("refused-not-your-place"),
            Self::NoReplies => message("refused-no-replies"),
            Self::NotYourReply => message("refused-not-your-reply"),
            Self::RepliesFull => message("refused-replies-full"),
            Self::RepliesOfFollowed => message("refused-replies-of-followed"),
            Self::SaveBlocked => message("refused-save-blocked"),
            Self::ReplyBlocked => message("refused-reply-blocked"),
        })
    }
}
