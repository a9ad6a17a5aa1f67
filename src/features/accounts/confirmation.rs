//! Confirming that an address is a diner's own.

use diesel::prelude::*;

use super::link_letter::{LinkLetter, Topic};
use super::link_purpose::Purpose;
use super::links::{self, Link};
use super::{Diner, consent, diner, email, member_record, membership};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::services::feature::Features;
use crate::services::jobs;
use crate::services::rate_limit::{Limit, Limits};
use crate::store::Tx;
use crate::store::sql::schema::diners;

pub fn ask_to_confirm(
    tx: &mut Tx,
    config: &Config,
    limits: &Limits,
    diner: DinerId,
    address: &str,
    language: Language,
) -> Result<()> {
    email::ensure_mail_is_set_up(config)?;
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

/// Unless she has chosen a language, later mail is in the one in which the address was confirmed.
pub fn confirm(tx: &mut Tx, features: Features, token: &str, language: Language) -> Result<()> {
    let link = links::spend(tx, Purpose::ConfirmEmail, token)?;
    email::set(tx, link.diner()?, link.email.as_deref(), language)?;
    claim_invited_record(tx, features, link.diner()?)
}

/// A member who signed up with a password may also be on the list, under the same name and address.
fn claim_invited_record(tx: &mut Tx, features: Features, id: DinerId) -> Result<()> {
    let me = diner::get(tx.sql, id)?;
    let owners = email::owners(tx.sql, me.email.as_deref().unwrap_or_default())?;
    let has_my_name = |other: &&Diner| {
        text::searchable(&other.summary.name) == text::searchable(&me.summary.name)
    };
    let Some(listed) = owners
        .iter()
        .filter(|other| other.is_invited())
        .find(has_my_name)
    else {
        return Ok(());
    };
    let record =
        member_record::of(tx.sql, listed.id())?.updated_by(&member_record::of(tx.sql, id)?);
    member_record::store(tx, &[(id, record)])?;
    if let Some(consent) = consent::of(tx.sql, listed.id())? {
        consent::import(tx, vec![(id, consent)])?;
    }
    tx.announce(&[Event::RecordClaimed {
        record: listed.id(),
        by: id,
    }])?;
    let (joined_at, imported_as): (Moment, Option<String>) = diners::table
        .find(listed.id())
        .select((diners::created_at, diners::imported_as))
        .first(tx.sql)?;
    membership::erase(tx, features, listed.id())?;
    let mine = diners::table.find(id);
    diesel::update(mine.filter(diners::created_at.gt(joined_at)))
        .set(diners::created_at.eq(joined_at))
        .execute(tx.sql)?;
    diesel::update(mine.filter(diners::imported_as.is_null()))
        .set(diners::imported_as.eq(imported_as))
        .execute(tx.sql)?;
    Ok(())
}
