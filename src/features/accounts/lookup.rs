//! For imports: looks up many diners at once.

use std::collections::{HashMap, HashSet};

use diesel::dsl::exists;
use diesel::prelude::*;

use super::Handle;
use crate::base::ids::DinerId;
use crate::base::{secrets, text};
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Status;
use crate::store::{Sql, Tx};

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum DinerKey {
    Id(DinerId),
    HandleKey(String),
    /// From [`name_digest`].
    ImportedAs(String),
    Email(String),
}

impl DinerKey {
    pub fn handle(handle: &Handle) -> Self {
        Self::HandleKey(handle.key())
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = diners)]
pub struct KnownDiner {
    pub id: DinerId,
    pub handle_key: String,
    pub name: String,
    pub email: Option<String>,
    pub status: Status,
    pub imported_as: Option<String>,
    pub has_imported_id: bool,
}

pub struct KnownDiners(HashMap<DinerKey, Vec<KnownDiner>>);

impl KnownDiners {
    pub fn load<'a>(
        sql: &mut Sql,
        keys: impl IntoIterator<Item = &'a DinerKey>,
    ) -> QueryResult<Self> {
        let (mut ids, mut handles, mut digests, mut addresses) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for key in keys.into_iter().collect::<HashSet<&DinerKey>>() {
            match key {
                DinerKey::Id(id) => ids.push(*id),
                DinerKey::HandleKey(handle) => handles.push(handle),
                DinerKey::ImportedAs(digest) => digests.push(digest),
                DinerKey::Email(address) => addresses.push(address),
            }
        }
        let mut known = HashMap::<DinerKey, Vec<KnownDiner>>::new();
        macro_rules! look_up {
            ($values:expr, |$some:ident| $filter:expr, $key_of:expr) => {
                for $some in $values.chunks(MAX_IDS) {
                    let found = diners::table.filter($filter);
                    for diner in
                        each_dialect!(sql, |sql| found.select(KnownDiner::as_select()).load(sql))?
                    {
                        let key_of: fn(&KnownDiner) -> DinerKey = $key_of;
                        known.entry(key_of(&diner)).or_default().push(diner);
                    }
                }
            };
        }
        look_up!(ids, |some| among(diners::id, some), |diner| DinerKey::Id(
            diner.id
        ));
        look_up!(handles, |some| diners::handle_key.eq_any(some), |diner| {
            DinerKey::HandleKey(diner.handle_key.clone())
        });
        look_up!(digests, |some| diners::imported_as.eq_any(some), |diner| {
            DinerKey::ImportedAs(diner.imported_as.clone().unwrap_or_default())
        });
        look_up!(addresses, |some| diners::email.eq_any(some), |diner| {
            DinerKey::Email(diner.email.clone().unwrap_or_default())
        });
        Ok(Self(known))
    }

    pub fn all(&self, key: &DinerKey) -> &[KnownDiner] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }

    pub fn ids(&self) -> Vec<DinerId> {
        self.0.values().flatten().map(|diner| diner.id).collect()
    }

    pub fn one(&self, key: &DinerKey) -> Option<&KnownDiner> {
        self.all(key).first()
    }
}

/// A user name may be a phone number, so only this is stored. It must never change.
pub fn name_digest(user_name: &str) -> String {
    let mut digest = secrets::sha(text::fold(user_name).trim_start_matches('@'));
    digest.truncate(32);
    digest
}

pub fn has_imported_names(sql: &mut Sql) -> QueryResult<bool> {
    diesel::select(exists(
        diners::table.filter(diners::imported_as.is_not_null()),
    ))
    .get_result(sql)
}

/// Keeps whoever signs up from now on above `highest`. Both databases remember the id of a deleted row.
pub fn reserve_ids(tx: &mut Tx, highest: DinerId) -> crate::base::error::Result<()> {
    if diners::table
        .filter(diners::id.ge(highest))
        .select(diners::id)
        .first::<i64>(tx.sql)
        .optional()?
        .is_none()
    {
        let blank = (
            diners::handle.eq(""),
            diners::handle_key.eq(""),
            diners::name.eq(""),
            diners::name_key.eq(""),
        );
        let row = (
            diners::id.eq(highest),
            blank,
            diners::bio.eq(""),
            diners::created_at.eq(tx.now),
        );
        diesel::insert_into(diners::table)
            .values(row)
            .execute(tx.sql)?;
        diesel::delete(diners::table.find(highest)).execute(tx.sql)?;
    }
    Ok(())
}
