//! Whether a prize or a voucher can be handed over.

use crate::base::clock::Moment;
use crate::base::secrets;
use crate::web::urls;

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Waiting,
    Claimed,
    Expired,
    Void,
}

impl Claim {
    /// What was handed over stays so, whatever happens afterwards.
    pub fn of(
        handed_over_at: Option<Moment>,
        is_void: bool,
        deadline: Moment,
        now: Moment,
    ) -> Self {
        match handed_over_at {
            Some(_) => Self::Claimed,
            None if is_void => Self::Void,
            None if deadline <= now => Self::Expired,
            None => Self::Waiting,
        }
    }

    pub fn key(self) -> &'static str {
        match self {
            Self::Waiting => "claim-waiting",
            Self::Claimed => "claim-claimed",
            Self::Expired => "claim-expired",
            Self::Void => "claim-void",
        }
    }
}

/// Goes into the address of the page that answers a handover, and is known to no other press.
pub fn receipt(code: &str, handed_over_at: Moment) -> String {
    secrets::sha(format!("{code}:{}", handed_over_at.0))[..12].to_owned()
}

/// The till's page for a code.
pub fn path(code: &str) -> String {
    format!("/redeem?code={}", urls::encode(code))
}
