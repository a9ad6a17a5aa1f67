//! Confirming that an address is a diner's own.

use super::email::set;
use super::link_letter::{LinkLetter, Topic};
use super::link_purpose::Purpose;
use super::links::{self, Link};
use super::refusal::AccountRefusal;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::rate_limit::{Limit, Limits};
use crate::services::{jobs, mail};
use crate::store::Tx;

pub fn ask_to_confirm(
    tx: &mut Tx,
    config: &Config,
    limits: &Limits,
    diner: DinerId,
    address: &str,
    language: Language,
) -> Result<()> {
    if !mail::is_set_up(config) {
        return Err(AccountRefusal::NoMail.into());
    }
    limits.spend(Limit::Mail, address)?;
    let link = Link {
        email: Some(address.to_owned()),
        ..Link::new(Purpose::ConfirmEmail, Some(diner))
    };
    // This one only marks the address as waiting. The letter replaces it with its own.
    link.issue(tx)?;
    let letter = LinkLetter {
        topic: Topic::ConfirmEmail,
        diner,
        address: address.to_owned(),
        language,
    };
    jobs::enqueue(tx, &letter)
}

/// Later mail is written in the language in which the address was confirmed.
pub fn confirm(tx: &mut Tx, token: &str, language: Language) -> Result<()> {
    let link = links::spend(tx, Purpose::ConfirmEmail, token)?;
    set(tx, link.diner()?, link.email.as_deref(), language)
}
