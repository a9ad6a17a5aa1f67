//! Why a follow, a block or a look at a list is refused.

use super::graph::MAX_FOLLOWS;
use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum FollowRefusal {
    Blocked,
    BlockSelf,
    /// As `OverLimit`, for the star who would approve them.
    FanOverLimit,
    FollowSelf,
    ListsHidden,
    NoRequest,
    OverLimit,
}

impl Refusal for FollowRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::Blocked => Reason::Forbidden(message("refused-blocked")),
            Self::BlockSelf => Reason::Conflict(message("refused-block-self")),
            Self::FollowSelf => Reason::Conflict(message("refused-follow-self")),
            Self::ListsHidden => Reason::Forbidden(message("profile-lists-hidden")),
            Self::FanOverLimit => Reason::Conflict(message("refused-fan-over-limit")),
            Self::NoRequest => Reason::Conflict(message("refused-no-request")),
            Self::OverLimit => {
                Reason::Conflict(message("refused-follow-limit").number(MAX_FOLLOWS))
            }
        }
    }
}
