//! Why an account may not do something.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum AccountRefusal {
    LastAdmin,
    LinkSpent,
    NoMail,
    Role,
    SignUpsClosed,
    Suspended,
}

impl Refusal for AccountRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::LastAdmin => Reason::Conflict(message("refused-last-admin")),
            Self::LinkSpent => Reason::Forbidden(message("refused-link-spent")),
            Self::NoMail => Reason::Conflict(message("refused-no-mail")),
            Self::Role => Reason::Forbidden(message("refused-role")),
            Self::SignUpsClosed => Reason::Forbidden(message("refused-sign-ups-closed")),
            Self::Suspended => Reason::Forbidden(message("refused-suspended")),
        }
    }
}
