//! Why something may not be done with a note.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum NoteRefusal {
    /// A block stands between the diner and the author.
    Blocked,
    NotYourNote,
    NotYourPlace,
}

impl Refusal for NoteRefusal {
    fn reason(&self) -> Reason {
        Reason::Forbidden(match self {
            Self::Blocked => message("refused-like-blocked"),
            Self::NotYourNote => message("refused-not-your-note"),
            Self::NotYourPlace => message("refused-not-your-place"),
        })
    }
}
