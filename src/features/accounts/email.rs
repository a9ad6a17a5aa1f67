//! A diner's optional address.
//!
//! Addresses are not unique. Refusing a known one would tell anyone who tried it that it is known.

use std::collections::HashMap;

use diesel::prelude::*;

use super::refusal::AccountRefusal;
use super::{Diner, invitations, language, links};
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::base::text;
use crate::services::mail;
use crate::store::sql::conditions::among;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Audience;
use crate::store::{Sql, Tx};

const MAX_LENGTH: usize = 254;
/// A family may share an address. Any more accounts than this must be named by their handles.
pub const MOST_OWNERS: usize = 5;

/// For an act that is of no use without a letter.
pub fn ensure_mail_is_set_up(config: &Config) -> Result<()> {
    if mail::is_set_up(config) {
        Ok(())
    } else {
        Err(AccountRefusal::NoMail.into())
    }
}

/// For a new address, which any relay must be able to take.
pub fn parse(text: &str) -> Result<String, Message> {
    let address = parse_known(text)?;
    mail::sendable(&address)
        .map(|_| address)
        .ok_or(message("problem-email"))
}

/// For looking one up. It may have been stored under older rules.
pub fn parse_known(text: &str) -> Result<String, Message> {
    let address = text::plain(text).to_lowercase();
    let is_valid = address.len() <= MAX_LENGTH && address.parse::<lettre::Address>().is_ok();
    if is_valid && !address.contains(char::is_control) {
        Ok(address)
    } else {
        Err(message("problem-email"))
    }
}

/// The same for every `+tag` and letter case of one mailbox.
pub fn mailbox(address: &str) -> String {
    let (local, domain) = address.rsplit_once('@').unwrap_or((address, ""));
    let untagged = local
        .split_once('+')
        .map_or(local, |(untagged, _tag)| untagged);
    format!("{untagged}@{domain}").to_lowercase()
}

pub fn set(tx: &mut Tx, diner: DinerId, address: Option<&str>, language: Language) -> Result<()> {
    diesel::update(diners::table.find(diner))
        .set(diners::email.eq(address))
        .execute(tx.sql)?;
    language::note(tx, diner, language)?;
    tx.announce(&[Event::MemberChanged(diner)])?;
    if address.is_some() {
        tx.announce(&[Event::AddressConfirmed(diner)])?;
    }
    // A reset link may be lying in the old mailbox.
    links::revoke_all(tx, diner)
}

/// An active diner's address, and the language to write to her in.
pub fn of_diner(sql: &mut Sql, diner: DinerId) -> Result<Option<(String, Language)>> {
    let active = diners::table
        .find(diner)
        .filter(Audience::Everyone.sees_row());
    let address = active.select(diners::email).first::<Option<String>>(sql);
    match address.optional()?.flatten() {
        Some(address) => Ok(Some((address, language::of(sql, diner)?))),
        None => Ok(None),
    }
}

/// The tag of the language of each one's mail, for those who have an address.
pub fn languages_of(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<HashMap<DinerId, String>> {
    let rows = diners::table
        .filter(among(diners::id, ids))
        .filter(diners::email.is_not_null())
        .select((diners::id, diners::language));
    Ok(rows.load(sql)?.into_iter().collect())
}

/// The diners who have confirmed this address, or were imported with it: up to [`MOST_OWNERS`], the active first.
pub fn owners(sql: &mut Sql, address: &str) -> QueryResult<Vec<Diner>> {
    let owners = diners::table
        .filter(diners::email.eq(address))
        .order((diners::status, diners::id));
    owners
        .limit(MOST_OWNERS as i64)
        .select(Diner::as_select())
        .load(sql)
}

/// The other accounts, invited ones too, whose address is of this diner's mailbox.
pub fn sharing_mailbox_with(sql: &mut Sql, diner: DinerId) -> QueryResult<Vec<DinerId>> {
    let address: Option<String> = diners::table.find(diner).select(diners::email).first(sql)?;
    let Some(own) = address.as_deref().map(mailbox) else {
        return Ok(Vec::new());
    };
    let local = own.rsplit_once('@').map_or("", |(local, _)| local);
    // A comma follows the plus sign in ASCII, so the index finds all the tags.
    let is_tagged = diners::email.between(format!("{local}+"), format!("{local},"));
    let alike: Vec<(DinerId, String)> = diners::table
        .filter(diners::email.eq(&own).or(is_tagged))
        .select((diners::id, diners::email.assume_not_null()))
        .load(sql)?;
    let sharing = alike
        .into_iter()
        .filter(|(other, address)| *other != diner && mailbox(address) == own);
    Ok(sharing.map(|(other, _)| other).collect())
}

/// Those of these diners who have an address that is [`confirmed`].
pub fn confirmed_among(sql: &mut Sql, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let mut with_address = languages_of(sql, ids)?;
    for unaccepted in invitations::unaccepted_among(sql, ids)? {
        with_address.remove(&unaccepted);
    }
    Ok(ids
        .iter()
        .copied()
        .filter(|id| with_address.contains_key(id))
        .collect())
}

/// Until a member accepts, their address is only a list's word, and may be a stranger's.
pub fn confirmed(sql: &mut Sql, diner: &Diner) -> QueryResult<Option<String>> {
    let has_accepted = invitations::unaccepted_among(sql, &[diner.id()])?.is_empty();
    Ok(if has_accepted {
        diner.email.clone()
    } else {
        None
    })
}
