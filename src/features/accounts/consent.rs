//! Whether a diner has agreed to offers by mail. With no row, they have not been asked.

use std::collections::HashMap;

use diesel::prelude::*;
use serde_json::{Value, json};

use super::diner;
use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::services::signing::{Recipient, Use};
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::offer_consents;
use crate::store::{Reader, Sql, Tx};
use crate::web::Frame;

enum_column! {
    ConsentSource {
        Joining = 0,
        Settings = 1,
        Import = 2,
        /// At the diner's request.
        Admin = 3,
        /// By the link in an offer.
        Letter = 4,
    }
}

impl ConsentSource {
    /// The catalogue key of how the answer was given.
    pub fn key(self) -> &'static str {
        match self {
            Self::Joining => "consent-on-joining",
            Self::Settings => "consent-in-settings",
            Self::Import => "consent-by-import",
            Self::Letter => "consent-by-letter",
            Self::Admin => "consent-by-admin",
        }
    }
}

#[derive(Clone, Queryable, Selectable, Insertable)]
#[diesel(table_name = offer_consents, treat_none_as_default_value = false)]
pub struct Consent {
    pub agrees: bool,
    /// What stood beside the box, or a list's header and cell.
    pub words: String,
    pub source: ConsentSource,
    pub decided_at: Moment,
}

/// What this page's visitor is asked to agree to.
pub fn question(f: &Frame) -> String {
    f.t("offers-choice").with("site", &f.site.name).to_string()
}

/// The same answer again keeps its first words and time, unless those are only a list's.
pub fn decide(
    tx: &mut Tx,
    diner: DinerId,
    agrees: bool,
    words: &str,
    source: ConsentSource,
) -> Result<()> {
    let own = of(tx.sql, diner)?.filter(|stored| stored.source != ConsentSource::Import);
    match own {
        Some(own) if own.agrees == agrees => return Ok(()),
        Some(own) if own.agrees => tx.announce(&[Event::OffersWithdrawn {
            diner,
            agreed_at: own.decided_at,
        }])?,
        _ if agrees => tx.announce(&[Event::OffersAgreed(diner)])?,
        _ => {}
    }
    let consent = Consent {
        agrees,
        words: words.to_owned(),
        source,
        decided_at: tx.now,
    };
    store(tx, &[(diner, consent)])?;
    tx.announce(&[Event::MemberChanged(diner)])
}

/// The address at which one click stops all offers.
pub fn unsubscribe_path(tx: &mut Tx, recipient: Recipient) -> Result<String> {
    Ok(format!(
        "/offers/{}",
        recipient.token(tx, Use::Unsubscribe)?
    ))
}

/// An old letter may outlive its diner's account, and then there is nothing to record.
pub fn unsubscribe(tx: &mut Tx, Recipient { diner, note }: Recipient) -> Result<()> {
    if !may_get_any_offer(tx.sql, diner)? {
        return Ok(());
    }
    decide(tx, diner, false, "", ConsentSource::Letter)?;
    tx.announce(&[Event::Unsubscribed { diner, note }])
}

/// Until they say no, a diner is reminded of the rewards that they have earned. One with no address may give one.
pub fn may_get_any_offer(sql: &mut Sql, diner: DinerId) -> QueryResult<bool> {
    let has_account = diner::get(sql, diner)
        .optional()?
        .is_some_and(|found| !found.is_deleted());
    Ok(has_account && of(sql, diner)?.is_none_or(|consent| consent.agrees))
}

/// Takes a list's word only for those who have not chosen for themselves.
pub fn import(tx: &mut Tx, mut listed: Vec<(DinerId, Consent)>) -> QueryResult<()> {
    let ids: Vec<_> = listed.iter().map(|(diner, _)| *diner).collect();
    let stored = of_each(tx.sql, &ids)?;
    listed.retain(|(diner, listed)| {
        stored
            .get(diner)
            .is_none_or(|stored| stored.gives_way_to(listed))
    });
    store(tx, &listed)
}

impl Consent {
    pub fn gives_way_to(&self, listed: &Self) -> bool {
        self.source == ConsentSource::Import && self.agrees != listed.agrees
    }
}

fn store(tx: &mut Tx, all: &[(DinerId, Consent)]) -> QueryResult<()> {
    let rows: Vec<_> = all
        .iter()
        .map(|(diner, consent)| (offer_consents::diner_id.eq(diner), consent))
        .collect();
    store_rows!(tx.sql, diesel::replace_into(offer_consents::table), rows)?;
    Ok(())
}

pub fn of(sql: &mut Sql, diner: DinerId) -> QueryResult<Option<Consent>> {
    Ok(of_each(sql, &[diner])?.remove(&diner))
}

pub fn of_each(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<HashMap<DinerId, Consent>> {
    let rows: Vec<(DinerId, Consent)> = offer_consents::table
        .filter(among(offer_consents::diner_id, diners))
        .select((offer_consents::diner_id, Consent::as_select()))
        .load(sql)?;
    Ok(rows.into_iter().collect())
}

/// For a query on `diners`.
pub fn has_not_refused() -> Condition {
    let agrees = "SELECT agrees FROM offer_consents WHERE offer_consents.diner_id = diners.id";
    Condition::new(format!("COALESCE(({agrees}), 1) = 1"), Vec::new())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(offer_consents::table.find(diner)).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let to_json = |consent: Consent| json!({"agrees": consent.agrees, "words": consent.words, "source": consent.source, "at": consent.decided_at.timestamp()});
    Ok(json!({"offers_by_mail": of(db.sql, diner)?.map(to_json)}))
}
