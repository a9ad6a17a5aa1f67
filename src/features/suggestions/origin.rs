//! A candidate, and why they were ranked.

use crate::base::ids::{DinerId, LotteryId};

/// Why a candidate was ranked. It holds what it takes to check, at each showing, that this is still true.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// Two diners whose follows are like mine follow them.
    Peers([DinerId; 2]),
    Lottery(LotteryId),
    /// I joined by their link.
    BroughtMe,
    /// They joined by mine.
    BroughtByMe,
    /// Only what holds of anyone can be said: that they follow me, that my followees follow them, their fans.
    Other,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub id: DinerId,
    pub origin: Origin,
}
