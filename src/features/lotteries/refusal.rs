//! Why a step of a lottery, an entry or a handover is refused.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;
use crate::features::accounts::summary::DinerSummary;

/// For the organiser.
#[derive(Debug)]
pub enum StepRefusal {
    AlreadyClaimed,
    AlreadyPublished,
    /// The drand round is due, and the relay did not give it.
    BeaconAway {
        round: u64,
    },
    Cancelled,
    ClosingTimePast,
    EarlyClose,
    NotAWinner,
    NotClosed,
    NotDrawn,
    NotOpen,
    RoundNotDue {
        round: u64,
    },
}

impl Refusal for StepRefusal {
    fn reason(&self) -> Reason {
        Reason::Conflict(match self {
            Self::AlreadyClaimed => message("refused-already-claimed"),
            Self::AlreadyPublished => message("refused-published"),
            Self::BeaconAway { round } => message("refused-beacon-away").number(round),
            Self::Cancelled => message("refused-cancelled"),
            Self::ClosingTimePast => message("problem-time-past"),
            Self::EarlyClose => message("refused-early-close"),
            Self::NotAWinner => message("refused-not-a-winner"),
            Self::NotClosed => message("refused-close-first"),
            Self::NotDrawn => message("refused-draw-first"),
            Self::NotOpen => message("refused-not-open"),
            Self::RoundNotDue { round } => message("refused-round-early").number(round),
        })
    }
}

/// For a diner.
#[derive(Debug)]
pub enum EntryRefusal {
    AccountTooNew { days: u32 },
    Closed,
    MustFollow(DinerSummary),
    NotEntered,
    RecentWinner { days: u32 },
    WrongCode,
}

impl Refusal for EntryRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::AccountTooNew { days } => {
                Reason::Forbidden(message("refused-account-too-new").number(days))
            }
            Self::Closed => Reason::Conflict(message("refused-closed")),
            Self::MustFollow(host) => Reason::Forbidden(
                message("refused-must-follow").with("name", &host.name).with("handle", &host.handle),
            ),
            Self::NotEntered => Reason::Conflict(message("refused-not-entered")),
            Self::RecentWinner { days } => Reason::Forbidden(message("refused-recent-winner").number(days)),
            Self::WrongCode => Reason::Forbidden(message("refused-entry-code")),
        }
    }
}

/// For staff at the till.
#[derive(Debug)]
pub enum ClaimRefusal {
    Expired,
    UnknownCode,
    Void,
}

impl Refusal for ClaimRefusal {
    fn reason(&self) -> Reason {
        Reason::Conflict(match self {
            Self::Expired => message("redeem-expired"),
            Self::UnknownCode => message("problem-code"),
            Self::Void => message("redeem-void"),
        })
    }
}
