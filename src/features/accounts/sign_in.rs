//! Checking a handle and password. The slow part is done before the write lock is taken.

use super::password::{self, Hash};
use super::refusal::AccountRefusal;
use super::{Handle, diner};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::{Store, Tx};

/// Where a try comes from, for the rate limits.
pub struct Origin {
    pub address: std::net::IpAddr,
    /// The handle that last signed in with this browser.
    pub known_as: Option<String>,
}

/// A password that matched.
pub struct Checked {
    diner: DinerId,
    matched: Hash,
    /// The hash to keep: a fresh one, if the stored one is of an older kind.
    fresh: Hash,
}

pub async fn check(
    store: &Store,
    limits: &Limits,
    origin: Origin,
    handle: &str,
    typed: &str,
) -> Result<Checked> {
    let handle: Handle = handle.parse().map_err(|_| wrong_password())?;
    spend_allowance(limits, &origin, &handle.key())?;
    let stored = store.read(move |db| {
        let Some(diner) = diner::find(db.sql, &handle)? else {
            return Ok(None);
        };
        Ok(diner::password_hash(db.sql, diner.id())?.map(|hash| (diner.id(), hash)))
    });
    let stored = stored.await?;
    let fresh = password::check(stored.clone().map(|(_, hash)| hash), typed.to_owned()).await?;
    match (stored, fresh) {
        (Some((diner, matched)), Some(fresh)) => Ok(Checked {
            diner,
            matched,
            fresh,
        }),
        _ => Err(wrong_password()),
    }
}

fn spend_allowance(limits: &Limits, origin: &Origin, account: &str) -> Result<()> {
    if origin.known_as.as_deref() == Some(account) {
        // A browser that has signed in before has an allowance that no stranger can use up.
        return limits.spend(Limit::SignInByAddressAndAccount, format!("known {account}"));
    }
    limits.spend(Limit::SignInByAddress, origin.address)?;
    limits.spend(
        Limit::SignInByAddressAndAccount,
        format!("{} {account}", origin.address),
    )?;
    limits.spend(Limit::SignInByAccount, account)
}

impl Checked {
    /// Gives the diner, unless the password was changed, or they were suspended, while it was being checked.
    pub fn admit(&self, tx: &mut Tx) -> Result<DinerId> {
        if diner::password_hash(tx.sql, self.diner)?.as_ref() != Some(&self.matched) {
            return Err(wrong_password());
        }
        if !diner::get(tx.sql, self.diner)?.is_active() {
            return Err(AccountRefusal::Suspended.into());
        }
        if self.fresh != self.matched {
            diner::store_hash(tx, self.diner, &self.fresh)?;
        }
        Ok(self.diner)
    }
}

fn wrong_password() -> Error {
    Error::invalid("password", message("problem-sign-in"))
}
