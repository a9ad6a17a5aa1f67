//! A diner's optional address, and the two letters that go with it.
//!
//! Addresses are not unique. Refusing a known one would tell anyone who tried it that it is known.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::Diner;
use super::links::{self, Link, Purpose};
use crate::base::clock::days;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::services::jobs;
use crate::services::mail::Letter;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Audience;
use crate::store::{Sql, Tx};

const RESET_LIFETIME: SignedDuration = SignedDuration::from_hours(1);
const MAX_LENGTH: usize = 254;

pub fn parse(text: &str) -> Result<String, Message> {
    let address = text.trim().to_lowercase();
    let is_valid = address.len() <= MAX_LENGTH && address.parse::<lettre::Address>().is_ok();
    if is_valid && !address.contains(char::is_control) { Ok(address) } else { Err(message("problem-email")) }
}

pub fn ask_to_confirm(
    tx: &mut Tx,
    config: &Config,
    diner: &Diner,
    address: &str,
    language: Language,
) -> Result<()> {
    let link =
        Link { purpose: Purpose::ConfirmEmail, diner_id: Some(diner.id()), email: Some(address.to_owned()) };
    let url = config.origin() + &link.issue(tx, days(3))?;
    let subject = message("mail-confirm-subject").with("site", &config.site_name);
    let body = message("mail-confirm-body").with("handle", &diner.summary.handle).with("url", url);
    jobs::enqueue(tx, &Letter::new(diner.id(), address, language, subject, body))
}

/// Later mail is written in the language in which the address was confirmed.
pub fn confirm(tx: &mut Tx, token: &str, language: Language) -> Result<()> {
    let link = links::spend(tx, Purpose::ConfirmEmail, token)?;
    set(tx, link.diner()?, link.email.as_deref(), language)
}

pub fn set(tx: &mut Tx, diner: DinerId, address: Option<&str>, language: Language) -> Result<()> {
    let columns = (diners::email.eq(address), diners::language.eq(language.tag()));
    diesel::update(diners::table.find(diner)).set(columns).execute(tx.sql)?;
    // A reset link may be lying in the old mailbox.
    links::revoke_all(tx, diner)
}

pub fn of_diner(sql: &mut Sql, diner: DinerId) -> QueryResult<Option<(String, Language)>> {
    let active = diners::table.find(diner).filter(Audience::Everyone.sees_row());
    let found =
        active.select((diners::email, diners::language)).first::<(Option<String>, String)>(sql).optional()?;
    Ok(found
        .and_then(|(address, language)| Some((address?, Language::of_tag(&language).unwrap_or_default()))))
}

/// Does nothing, and says nothing, if the address is unknown.
pub fn send_reset(tx: &mut Tx, config: &Config, address: &str, language: Language) -> Result<()> {
    let owners = diners::table.filter(diners::email.eq(address)).limit(5).select(Diner::as_select());
    for diner in owners.load::<Diner>(tx.sql)?.into_iter().filter(Diner::is_active) {
        let url = config.origin() + &Link::set_password(diner.id()).issue(tx, RESET_LIFETIME)?;
        let subject = message("mail-reset-subject").with("site", &config.site_name);
        let body = message("mail-reset-body").with("handle", &diner.summary.handle).with("url", url);
        jobs::enqueue(tx, &Letter::new(diner.id(), address, language, subject, body))?;
    }
    Ok(())
}
