//! Making, revoking and adopting keys.

use diesel::prelude::*;

use super::key::{self, ApiKey, KeyKind, Owner};
use crate::base::error::{Error, InField, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::{secrets, text};
use crate::features::accounts::diner;
use crate::services::audit::{self, Actor};
use crate::store::Tx;
use crate::store::sql::schema::api_keys;

const MAX_NAME: usize = 50;
const MOST_PER_OWNER: usize = 20;

/// The key as a program sends it. The prefix lets a scanner of secrets know it.
pub fn spelled(token: &str) -> String {
    format!("potluck_{token}")
}

pub fn parse_name(typed: &str) -> Result<String> {
    text::line(typed, MAX_NAME).in_field("name")
}

pub fn make(tx: &mut Tx, owner: Owner, name: &str, token: &str, actor: Actor) -> Result<()> {
    let others = key::of_owner(tx.sql, owner)?;
    if others.iter().any(|other| other.name == name) {
        return Err(Error::invalid("name", message("problem-key-name-taken")));
    }
    if others.len() >= MOST_PER_OWNER {
        let problem = message("problem-too-many-keys").number(MOST_PER_OWNER);
        return Err(Error::invalid("name", problem));
    }
    if let Owner::Diner(diner) = owner {
        diner::ensure_active(tx, diner)?;
    }
    let (kind, owner_id) = owner.columns();
    let row = (
        api_keys::digest.eq(secrets::sha(spelled(token))),
        api_keys::name.eq(name),
        api_keys::kind.eq(kind),
        api_keys::owner_id.eq(owner_id),
        api_keys::maker_id.eq(actor.filter(|_| kind != KeyKind::Diner)),
        api_keys::created_at.eq(tx.now),
    );
    diesel::insert_into(api_keys::table)
        .values(row)
        .execute(tx.sql)?;
    log(tx, "audit-key-made", owner, name, actor)
}

pub fn revoke(tx: &mut Tx, key: &ApiKey, actor: Actor) -> Result<()> {
    diesel::delete(api_keys::table.find(key.id)).execute(tx.sql)?;
    log(tx, "audit-key-revoked", key.owner(), &key.name, actor)
}

/// From now on it depends on the adopter's role. A key that works is left as it is.
pub fn adopt(tx: &mut Tx, key: &ApiKey, adopter: DinerId) -> Result<()> {
    if !key.is_stopped(tx.sql)? {
        return Ok(());
    }
    diesel::update(api_keys::table.find(key.id))
        .set(api_keys::maker_id.eq(adopter))
        .execute(tx.sql)?;
    log(
        tx,
        "audit-key-adopted",
        key.owner(),
        &key.name,
        Some(adopter),
    )
}

/// What a diner does with her own keys is no business of the admins. What a command does with them is.
fn log(tx: &mut Tx, act: &'static str, owner: Owner, name: &str, actor: Actor) -> Result<()> {
    if actor.is_some_and(|actor| owner == Owner::Diner(actor)) {
        return Ok(());
    }
    let (_, owner_id) = owner.columns();
    audit::act(act)
        .on_diner(owner_id)
        .because(name)
        .record(tx, actor)
}

pub(super) fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        if let Event::SignedOutEverywhere(diner) = *event {
            revoke_diners(tx, diner)?;
        }
    }
    Ok(())
}

/// Those that she made for a place or for the site stay, for another to adopt.
pub(super) fn revoke_diners(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let hers = api_keys::table
        .filter(api_keys::owner_id.eq(diner))
        .filter(api_keys::kind.eq(KeyKind::Diner));
    diesel::delete(hers).execute(tx.sql)?;
    Ok(())
}
