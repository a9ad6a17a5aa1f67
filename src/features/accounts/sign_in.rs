//! Checking a handle or an address, and a password. The slow part is done before the write lock is taken.

use super::password::{self, Hash};
use super::refusal::AccountRefusal;
use super::{Diner, Handle, diner, email};
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::{Sql, Store, Tx};
use crate::web::site::Room;

/// Where a try comes from, for the rate limits.
pub struct Origin {
    pub address: std::net::IpAddr,
    pub room: Room,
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

/// Who someone says they are.
#[derive(Clone)]
enum Login {
    Handle(Handle),
    Address(String),
}

impl Login {
    fn parse(typed: &str) -> Option<Self> {
        let handle = typed.parse().map(Self::Handle);
        handle
            .or_else(|_| email::parse_known(typed).map(Self::Address))
            .ok()
    }

    fn accounts(&self, sql: &mut Sql) -> Result<Vec<(Diner, Option<Hash>)>> {
        let diners = match self {
            Self::Handle(handle) => diner::find(sql, handle)?.into_iter().collect::<Vec<_>>(),
            Self::Address(address) => email::owners(sql, address)?,
        };
        let with_hash = |diner: Diner| password::hash_of(sql, diner.id()).map(|hash| (diner, hash));
        Ok(diners
            .into_iter()
            .map(with_hash)
            .collect::<Result<_, _>>()?)
    }

    /// This many passwords are always checked, so that the time taken does not tell how many accounts there are.
    fn most_accounts(&self) -> usize {
        match self {
            Self::Handle(_) => 1,
            Self::Address(_) => email::MOST_OWNERS,
        }
    }

    fn key(&self) -> String {
        match self {
            Self::Handle(handle) => handle.key(),
            Self::Address(address) => address.clone(),
        }
    }
}

pub async fn check(
    store: &Store,
    limits: &Limits,
    origin: Origin,
    login: &str,
    typed: &str,
) -> Result<Checked> {
    let login = Login::parse(login).ok_or_else(wrong_password)?;
    let sought = login.clone();
    let accounts = store.read(move |db| sought.accounts(db.sql)).await?;

    // A guess counts against the account, by whichever name it is made.
    let mut keys: Vec<_> = accounts
        .iter()
        .map(|(diner, _)| diner.summary.handle.to_ascii_lowercase())
        .collect();
    if keys.is_empty() {
        keys.push(login.key());
    }
    spend_allowance(limits, &origin, &keys)?;

    let mut stored: Vec<_> = accounts.iter().map(|(_, hash)| hash.clone()).collect();
    stored.resize(login.most_accounts(), None);
    let known = origin.known_as.filter(|account| keys.contains(account));
    let sender = known.unwrap_or_else(|| origin.address.to_string());
    let outcomes = password::check_each(&sender, stored, typed.to_owned()).await?;
    let mut matches = accounts
        .into_iter()
        .zip(outcomes)
        .filter_map(|((diner, matched), fresh)| {
            Some(Checked {
                diner: diner.id(),
                matched: matched?,
                fresh: fresh?,
            })
        });
    match (matches.next(), matches.next()) {
        (Some(only), None) => Ok(only),
        (Some(_), Some(_)) => Err(Error::invalid("handle", message("problem-address-shared"))),
        (None, _) => Err(wrong_password()),
    }
}

fn spend_allowance(limits: &Limits, origin: &Origin, accounts: &[String]) -> Result<()> {
    let (known, strange): (Vec<_>, Vec<_>) = accounts
        .iter()
        .partition(|account| origin.known_as.as_ref() == Some(account));
    // A browser that has signed in before has an allowance that no stranger can use up.
    for account in known {
        limits.spend(Limit::SignInByAddressAndAccount, format!("known {account}"))?;
    }
    if !strange.is_empty() {
        limits.spend(Limit::SignInByAddress(origin.room), origin.address)?;
    }
    for account in strange {
        limits.spend(
            Limit::SignInByAddressAndAccount,
            format!("{} {account}", origin.address),
        )?;
        limits.spend(Limit::SignInByAccount, account)?;
    }
    Ok(())
}

impl Checked {
    /// Gives the diner, unless the password was changed, or they were suspended, while it was being checked.
    pub fn admit(&self, tx: &mut Tx) -> Result<DinerId> {
        if password::hash_of(tx.sql, self.diner)?.as_ref() != Some(&self.matched) {
            return Err(wrong_password());
        }
        if !diner::get(tx.sql, self.diner)?.is_active() {
            return Err(AccountRefusal::Suspended.into());
        }
        if self.fresh != self.matched {
            password::store_hash(tx, self.diner, &self.fresh)?;
        }
        Ok(self.diner)
    }
}

fn wrong_password() -> Error {
    Error::invalid("password", message("problem-sign-in"))
}
