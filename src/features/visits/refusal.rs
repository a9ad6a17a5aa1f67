//! Why a change to a card is refused.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum CardRefusal {
    Ended,
    /// A manager named a place that is not hers.
    OtherPlace,
}

impl Refusal for CardRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::Ended => Reason::Conflict(message("card-has-ended")),
            Self::OtherPlace => Reason::Forbidden(message("refused-card-of-others")),
        }
    }
}
