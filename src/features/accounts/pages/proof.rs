//! Whatever could take an account over asks for its password again, or for a fresh code if it has none.

use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::features::accounts::mailed_code::{self, Asker, ProvedAddress};
use crate::features::accounts::{Viewer, password};
use crate::services::presses::Press;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;

#[must_use]
pub enum Proof {
    Password,
    Code(ProvedAddress),
}

impl Proof {
    /// `field` is the box that a mistake belongs to.
    pub async fn check(
        press: &Press,
        me: &Viewer,
        typed: &str,
        field: &'static str,
        limits: &Limits,
    ) -> Result<Self> {
        let id = me.id;
        limits.spend(Limit::Account, id)?;
        let stored = press
            .store
            .read(move |db| Ok(password::hash_of(db.sql, id)?))
            .await?;
        if stored.is_none() {
            let proved =
                mailed_code::check(&press.store, Asker::of(press), Some(id), typed, field).await?;
            if me.diner.email.as_ref() != Some(&proved.address) {
                return Err(Error::invalid(field, message("problem-mailed-code-over")));
            }
            return Ok(Self::Code(proved));
        }
        match password::check(stored, typed.to_owned()).await? {
            Some(_) => Ok(Self::Password),
            None => Err(Error::invalid(field, message("problem-password-wrong"))),
        }
    }

    /// Call it in the write that it allows, so that a form which fails otherwise leaves the code working.
    pub fn spend(&self, tx: &mut Tx) -> Result<()> {
        match self {
            Self::Password => Ok(()),
            Self::Code(proved) => proved.spend(tx),
        }
    }
}
