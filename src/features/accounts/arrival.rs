//! What a proved address leads to: an account that is here, an invitation that is accepted, or a new account.

use anyhow::Context;

use super::acceptance::activate;
use super::new_diner::NewDiner;
use super::refusal::AccountRefusal;
use super::{Diner, Handle, email, handle, profile, sign_up};
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::feature::Features;
use crate::store::{Sql, Tx};

/// The accounts that the address may open. A suspension can't be escaped by making a new one.
pub fn accounts(sql: &mut Sql, address: &str) -> Result<Vec<Diner>> {
    let mut owners = email::owners(sql, address)?;
    if !owners.is_empty() && owners.iter().all(Diner::is_suspended) {
        return Err(AccountRefusal::Suspended.into());
    }
    owners.retain(|owner| !owner.is_suspended());
    Ok(owners)
}

/// Someone who joins by a code, with the name that she typed.
pub struct Newcomer<'a> {
    pub name: &'a str,
    pub address: &'a str,
    pub language: Language,
}

impl Newcomer<'_> {
    pub fn sign_up(&self, tx: &mut Tx) -> Result<DinerId> {
        let new = NewDiner {
            name: self.name.to_owned(),
            ..NewDiner::named_after(self.free_handle(tx.sql)?)
        };
        let id = sign_up::join(tx, &new)?;
        self.settle_in(tx, id)?;
        Ok(id)
    }

    /// She has not seen what the list says of her, so its name, handle and bio don't become public.
    pub fn accept_invitation(&self, tx: &mut Tx, features: Features, id: DinerId) -> Result<()> {
        let handle = self.free_handle(tx.sql)?;
        profile::set_handle(tx, id, &handle)?;
        profile::set_name_and_bio(tx, id, self.name, "")?;
        self.settle_in(tx, id)?;
        activate(tx, features, id)
    }

    fn free_handle(&self, sql: &mut Sql) -> Result<Handle> {
        Ok(handle::suggest(sql, self.name)?.context("no handle is free")?)
    }

    fn settle_in(&self, tx: &mut Tx, id: DinerId) -> Result<()> {
        email::set(tx, id, Some(self.address), self.language)?;
        Ok(profile::allow_new_handle(tx, id, true)?)
    }
}
