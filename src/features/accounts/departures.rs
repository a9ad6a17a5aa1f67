//! Remembers who was erased or withdrawn, so that a list can't bring them back. It keeps only keyed digests.

use std::collections::HashMap;

use diesel::prelude::*;

use super::member_record;
use crate::base::columns::enum_column;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::services::site_settings;
use crate::store::sql::conditions::MAX_IDS;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{departures, diners};
use crate::store::{Sql, Tx};

const KEY_SETTING: &str = "departures_key";

enum_column! {
    Departure {
        /// An admin took their invitation back, and may change their mind.
        Withdrawn = 0,
        /// They asked to be forgotten.
        Erased = 1,
    }
}

/// What a list could know someone by.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Trace {
    Address(String),
    NumberKey(String),
    ImportedAs(String),
    /// As `ImportedAs`, of someone who had a number. A namesake with another number is not taken for them.
    NumberedAs(String),
}

impl Trace {
    fn digest(&self, key: &str) -> String {
        secrets::sha(match self {
            Self::Address(address) => format!("{key}:address:{address}"),
            Self::NumberKey(number) => format!("{key}:number:{number}"),
            Self::ImportedAs(name) => format!("{key}:imported:{name}"),
            Self::NumberedAs(name) => format!("{key}:numbered:{name}"),
        })
    }
}

/// Call it before the diner's rows are erased.
pub(super) fn remember(tx: &mut Tx, diner: DinerId, departure: Departure) -> QueryResult<()> {
    let (address, imported_as): (Option<String>, Option<String>) = diners::table
        .find(diner)
        .select((diners::email, diners::imported_as))
        .first(tx.sql)?;
    let number = member_record::of(tx.sql, diner)?.number_key();
    let by_name = if number.is_some() {
        Trace::NumberedAs
    } else {
        Trace::ImportedAs
    };
    let traces = [
        address.map(Trace::Address),
        number.map(Trace::NumberKey),
        imported_as.map(by_name),
    ];
    for trace in traces.into_iter().flatten() {
        let digest = trace.digest(&site_settings::key(tx, KEY_SETTING)?);
        // A relative's withdrawal must not make an erasure one that can be overruled.
        diesel::delete(
            departures::table
                .find(&digest)
                .filter(departures::departure.lt(departure)),
        )
        .execute(tx.sql)?;
        let row = (
            departures::digest.eq(digest),
            departures::departure.eq(departure),
        );
        each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(
            departures::table
        )
        .values(row)
        .execute(sql))?;
    }
    Ok(())
}

/// Those of the traces that are of someone who has left.
pub fn among(sql: &mut Sql, traces: &[Trace]) -> QueryResult<HashMap<Trace, Departure>> {
    let mut found = HashMap::new();
    let Some(key) = site_settings::get(sql, KEY_SETTING)? else {
        return Ok(found);
    };
    for traces in traces.chunks(MAX_IDS) {
        let by_digest: HashMap<_, _> = traces
            .iter()
            .map(|trace| (trace.digest(&key), trace))
            .collect();
        let rows = departures::table.filter(departures::digest.eq_any(by_digest.keys()));
        for (digest, departure) in each_dialect!(sql, |sql| rows.load::<(String, Departure)>(sql))?
        {
            found.insert(by_digest[&digest].clone(), departure);
        }
    }
    Ok(found)
}
