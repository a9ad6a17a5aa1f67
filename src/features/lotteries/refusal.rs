//! Why a step of a lottery, an entry or a handover is refused.

use super::paths;
use crate::base::error::{NextStep, Reason, Refusal};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::accounts::summary::DinerSummary;

/// For the organiser.
#[derive(Debug)]
pub enum StepRefusal {
    AlreadyClaimed,
    AlreadyOpened,
    AlreadyPublished,
    /// The drand round is due, and the relay did not give it.
    BeaconAway {
        round: u64,
    },
    Cancelled,
    ClosingTimePast(LotteryId),
    EarlyClose,
    /// The host is a suspended place.
    Held,
    HostClosed,
    /// Guests and entries can't change after the close.
    ListFixed,
    NoGuestList,
    NoGuestsYet,
    NoVisitCodes,
    /// The organiser was not warned of it.
    NobodyLeft,
    NotAWinner,
    NotClosed,
    NotDrawn,
    NotOpen,
    NotPublished,
    OpensTooLate(LotteryId),
    /// A manager named a host that is not one of their places.
    OtherHost,
    /// Guests are never copied, so each week's list would be empty.
    RepeatedBanquet,
    RoundNotDue {
        round: u64,
    },
    /// Its week was changed, and this lottery has taken its place.
    Superseded(LotteryId),
}

impl Refusal for StepRefusal {
    fn reason(&self) -> Reason {
        Reason::Conflict(match self {
            Self::OtherHost => return Reason::Forbidden(message("refused-other-host")),
            Self::NotPublished => message("refused-publish-first"),
            Self::AlreadyClaimed => message("refused-already-claimed"),
            Self::AlreadyOpened => message("refused-already-opened"),
            Self::AlreadyPublished => message("refused-published"),
            Self::BeaconAway { round } => message("refused-beacon-away").number(round),
            Self::Cancelled => message("refused-cancelled"),
            Self::NobodyLeft => message("refused-nobody-left"),
            Self::ClosingTimePast(_) => message("problem-time-past"),
            Self::EarlyClose => message("refused-early-close"),
            Self::Held => message("on-hold-because"),
            Self::HostClosed => message("refused-host-closed"),
            Self::ListFixed => message("refused-list-fixed"),
            Self::NoGuestList => message("refused-no-guest-list"),
            Self::NoGuestsYet => message("no-guests-yet"),
            Self::RepeatedBanquet => message("refused-repeated-banquet"),
            Self::NoVisitCodes => message("refused-no-visit-codes"),
            Self::NotAWinner => message("refused-not-a-winner"),
            Self::NotClosed => message("refused-close-first"),
            Self::NotDrawn => message("refused-draw-first"),
            Self::NotOpen => message("refused-not-open"),
            Self::OpensTooLate(_) => message("refused-opens-too-late"),
            Self::RoundNotDue { round } => message("refused-round-early").number(round),
            Self::Superseded(_) => message("superseded"),
        })
    }

    fn next_step(&self) -> Option<NextStep> {
        let (path, label) = match self {
            Self::ClosingTimePast(id) | Self::OpensTooLate(id) => {
                (format!("{}/edit", paths::admin_lottery(id)), "edit-draft")
            }
            Self::Superseded(successor) => (paths::admin_lottery(successor), "manage"),
            _ => return None,
        };
        Some(NextStep { path, label })
    }
}

/// For a diner.
#[derive(Debug)]
pub enum EntryRefusal {
    AccountTooNew {
        days: u32,
    },
    /// Another account has entered with it.
    AddressUsed,
    Cancelled,
    Closed,
    GuestsOnly,
    Held,
    /// They hold as many chances as the rules allow.
    MostChances(i16),
    /// As `MustFollow`, of a diner who approves her fans.
    MustBeApproved(DinerSummary),
    MustFollow(DinerSummary),
    NeedsEmail,
    NotEntered,
    NotOpenYet,
    OnTheTeam,
    RecentWinner {
        days: u32,
    },
    Struck,
    VisitCodeSpent,
    VisitCodeUnknown,
    WrongCode,
}

impl Refusal for EntryRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::AccountTooNew { days } => {
                Reason::Forbidden(message("refused-account-too-new").number(days))
            }
            Self::Cancelled => Reason::Conflict(message("refused-cancelled")),
            Self::Closed => Reason::Conflict(message("refused-closed")),
            Self::MustBeApproved(star) => {
                Reason::Forbidden(message("refused-must-be-approved").with("name", &star.name))
            }
            Self::MustFollow(host) => Reason::Forbidden(
                message("refused-must-follow")
                    .with("name", &host.name)
                    .with("handle", &host.handle),
            ),
            Self::NotOpenYet => Reason::Conflict(message("refused-not-open-yet")),
            Self::NotEntered => Reason::Conflict(message("refused-not-entered")),
            Self::RecentWinner { days } => {
                Reason::Forbidden(message("refused-recent-winner").number(days))
            }
            Self::AddressUsed => Reason::Forbidden(message("refused-address-used")),
            Self::Held => Reason::Conflict(message("on-hold-because")),
            Self::GuestsOnly => Reason::Forbidden(message("refused-guests-only")),
            Self::MostChances(most) => {
                Reason::Conflict(message("refused-most-chances").number(most))
            }
            Self::NeedsEmail => Reason::Forbidden(message("refused-needs-email")),
            Self::OnTheTeam => Reason::Forbidden(message("refused-on-the-team")),
            Self::Struck => Reason::Forbidden(message("refused-struck")),
            Self::VisitCodeSpent => Reason::Forbidden(message("refused-visit-code-spent")),
            Self::VisitCodeUnknown => Reason::Forbidden(message("refused-visit-code")),
            Self::WrongCode => Reason::Forbidden(message("refused-entry-code")),
        }
    }

    fn next_step(&self) -> Option<NextStep> {
        let (path, label) = match self {
            Self::NeedsEmail => ("/settings#email".to_owned(), "settings"),
            Self::MustBeApproved(star) => (star.path(), "ask-to-follow"),
            _ => return None,
        };
        Some(NextStep { path, label })
    }
}

/// For staff at the till.
#[derive(Debug)]
pub enum ClaimRefusal {
    Expired,
    OtherPlace,
    OwnPrize,
    UnknownCode,
    Void,
    /// The winner is suspended or deleted.
    WinnerGone,
}

impl Refusal for ClaimRefusal {
    fn reason(&self) -> Reason {
        Reason::Conflict(match self {
            Self::OtherPlace => return Reason::Forbidden(message("refused-other-place")),
            Self::OwnPrize => return Reason::Forbidden(message("refused-own-prize")),
            Self::Expired => message("redeem-expired"),
            Self::UnknownCode => message("problem-code"),
            Self::Void => message("redeem-void"),
            Self::WinnerGone => message("redeem-winner-gone"),
        })
    }
}
