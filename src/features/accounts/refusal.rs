//! Why an account may not do something.

use super::link_purpose::Purpose;
use crate::base::error::{NextStep, Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum AccountRefusal {
    /// For an admin or a manager without two-step sign-in.
    CodeIsNotEnough,
    HandleIsFixed,
    IsInvited,
    IsPlace,
    LastAdmin,
    LinkSpent(Purpose),
    NoAddress,
    NoMail,
    NotInvited,
    Role,
    SignUpsClosed,
    Suspended,
    TwoStepIsOff,
    TwoStepIsOn,
    /// To use an admin's or a manager's powers, or to require it of others.
    TwoStepNeeded,
}

impl Refusal for AccountRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::CodeIsNotEnough => Reason::Forbidden(message("refused-code-not-enough")),
            Self::HandleIsFixed => Reason::Conflict(message("refused-handle-fixed")),
            Self::IsInvited => Reason::Conflict(message("refused-is-invited")),
            Self::NotInvited => Reason::Conflict(message("refused-not-invited")),
            Self::IsPlace => Reason::Conflict(message("refused-is-place")),
            Self::LastAdmin => Reason::Conflict(message("refused-last-admin")),
            Self::LinkSpent(Purpose::SecondStep) => {
                Reason::Forbidden(message("refused-second-step-late"))
            }
            Self::LinkSpent(_) => Reason::Forbidden(message("refused-link-spent")),
            Self::NoAddress => Reason::Conflict(message("refused-no-address")),
            Self::NoMail => Reason::Conflict(message("refused-no-mail")),
            Self::Role => Reason::Forbidden(message("refused-role")),
            Self::SignUpsClosed => Reason::Forbidden(message("refused-sign-ups-closed")),
            Self::TwoStepIsOff => Reason::Conflict(message("refused-two-step-off")),
            Self::TwoStepIsOn => Reason::Conflict(message("refused-two-step-on")),
            Self::TwoStepNeeded => Reason::Forbidden(message("refused-two-step-needed")),
            Self::Suspended => Reason::Forbidden(message("refused-suspended")),
        }
    }

    fn next_step(&self) -> Option<NextStep> {
        let (path, label) = match self {
            Self::LinkSpent(Purpose::ConfirmEmail) => ("/settings", "settings"),
            Self::TwoStepNeeded => ("/settings/two-step", "two-step-set-up"),
            Self::LinkSpent(Purpose::FirstAdmin | Purpose::SecondStep)
            | Self::SignUpsClosed
            | Self::CodeIsNotEnough => ("/signin", "sign-in"),
            Self::LinkSpent(Purpose::Download) => return None,
            Self::LinkSpent(_) => ("/reset", "ask-for-link"),
            _ => return None,
        };
        Some(NextStep {
            path: path.to_owned(),
            label,
        })
    }
}
