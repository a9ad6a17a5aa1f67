//! Why a key is refused.

use crate::base::error::{Reason, Refusal};
use crate::base::i18n::message;

#[derive(Debug)]
pub enum KeyRefusal {
    /// An `Idempotency-Key` came again, with another request.
    OtherRequest,
    PlaceClosed,
    /// Its maker has lost their role.
    Stopped,
    WrongKind,
}

impl Refusal for KeyRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::OtherRequest => Reason::Conflict(message("refused-idempotency-key-reused")),
            Self::PlaceClosed => Reason::Forbidden(message("refused-place-closed")),
            Self::Stopped => Reason::Forbidden(message("refused-key-stopped")),
            Self::WrongKind => Reason::Forbidden(message("refused-wrong-kind-of-key")),
        }
    }
}
