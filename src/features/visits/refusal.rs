//! Why a visit, or a change to a card, is refused.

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

#[derive(Debug)]
pub enum VisitRefusal {
    /// On the earlier day of its receipt.
    AlreadyThatDay,
    AlreadyToday,
    Expired,
    /// A code from the till's screen, which has moved on.
    GoneFromScreen,
    OnTheTeam,
    PlaceClosed,
    /// Another diner has spent it, or a guest holds it.
    Taken,
    Unknown,
    /// The code, or the visit that it made.
    Void,
}

impl Refusal for VisitRefusal {
    fn reason(&self) -> Reason {
        Reason::Forbidden(message(match self {
            Self::AlreadyThatDay => return Reason::Conflict(message("refused-visited-that-day")),
            Self::AlreadyToday => return Reason::Conflict(message("refused-visited-today")),
            Self::Expired => "refused-code-expired",
            Self::GoneFromScreen => "refused-code-gone",
            Self::OnTheTeam => "refused-own-place",
            Self::PlaceClosed => "notice-place-closed",
            Self::Taken => "refused-code-taken",
            Self::Unknown => "refused-code-unknown",
            Self::Void => "refused-code-void",
        }))
    }
}
