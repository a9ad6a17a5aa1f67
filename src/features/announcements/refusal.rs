//! Why a note can't be announced.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum AnnouncementRefusal {
    AlreadyAnnounced,
    /// The manager has no address to send a trial letter to.
    NoAddress,
    NotAnnounceable,
}

impl Refusal for AnnouncementRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::AlreadyAnnounced => Reason::Conflict(message("refused-already-announced")),
            Self::NoAddress => Reason::Conflict(message("trial-needs-address")),
            Self::NotAnnounceable => Reason::Forbidden(message("refused-not-announceable")),
        }
    }
}
