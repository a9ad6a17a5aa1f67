//! Adding rows to `diners`.

use std::collections::HashMap;

use diesel::prelude::*;

use super::consent::{self, Consent};
use super::member_record::{self, MemberRecord};
use super::password::Hash;
use super::search::NAMES;
use super::{Handle, Role, invitations, profile, summary_cache};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::store::Tx;
use crate::store::index::sets::family::GONE;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Status;

/// SQLite binds at most 32,766 values.
const ROWS_PER_STATEMENT: usize = 1000;

#[derive(Clone)]
pub struct NewDiner {
    pub handle: Handle,
    pub name: String,
    pub bio: String,
    pub email: Option<String>,
    pub password: Option<Hash>,
    pub role: Role,
    pub imported: Option<Imported>,
}

/// What only an import says about a diner.
#[derive(Clone, Default)]
pub struct Imported {
    pub id: Option<DinerId>,
    /// By which later files find them, if not by their handle.
    pub name_digest: Option<String>,
    pub joined_at: Option<Moment>,
    pub is_suspended: bool,
    pub is_invited: bool,
    pub record: MemberRecord,
    pub consent: Option<Consent>,
}

impl NewDiner {
    pub fn named_after(handle: Handle) -> Self {
        let name = handle.to_string();
        Self {
            handle,
            name,
            bio: String::new(),
            email: None,
            password: None,
            role: Role::Diner,
            imported: None,
        }
    }

    pub fn id(&self) -> Option<DinerId> {
        self.imported.as_ref()?.id
    }

    pub fn joined_at(&self) -> Option<Moment> {
        self.imported.as_ref()?.joined_at
    }

    pub fn status(&self) -> Status {
        match &self.imported {
            Some(imported) if imported.is_suspended => Status::Suspended,
            Some(imported) if imported.is_invited => Status::Invited,
            _ => Status::Active,
        }
    }
}

/// For anyone but an imported diner.
pub fn create(tx: &mut Tx, new: &NewDiner) -> Result<DinerId> {
    insert(tx, std::slice::from_ref(new))?;
    let id = DinerId(tx.sql.last_insert_id()?);
    // After a failover that lost the last writes, the id may have been someone else's.
    summary_cache::outdate(tx, id)?;
    tx.announce(&[Event::BecameMember(id)])?;
    Ok(id)
}

pub fn create_all(tx: &mut Tx, new: &[NewDiner]) -> Result<()> {
    for some in new.chunks(ROWS_PER_STATEMENT) {
        insert(tx, some)?;
    }
    let ids = ids_by_handle(tx, new)?;
    let mut events = Vec::new();
    let (mut hidden, mut invited) = (Vec::new(), Vec::new());
    let (mut records, mut consents) = (Vec::new(), Vec::new());
    for new in new {
        let id = ids[&new.handle.key()];
        let imported = new.imported.clone().unwrap_or_default();
        events.push(Event::Imported(id));
        if new.status() != Status::Active {
            hidden.push(id);
        }
        if imported.is_invited {
            invited.push(id);
        }
        if imported.record != MemberRecord::default() {
            records.push((id, imported.record));
        }
        if let Some(consent) = imported.consent {
            consents.push((id, consent));
        }
    }
    tx.sets.add(GONE.only(), &hidden);
    member_record::store(tx, &records)?;
    consent::import(tx, consents)?;
    invitations::add(tx, &invited)?;
    tx.announce(&events)
}

/// With no defaults left to the database, diesel gives SQLite one statement for all the rows. The index of trigrams
/// writes a segment after each statement, so one for each row would make an import several times slower.
#[derive(Insertable)]
#[diesel(table_name = diners, treat_none_as_default_value = false)]
struct DinerColumns<'a> {
    handle: &'a str,
    handle_key: String,
    name: &'a str,
    name_key: String,
    bio: &'a str,
    email: Option<&'a str>,
    password_hash: Option<&'a str>,
    role: Role,
    language: &'a str,
    status: Status,
    created_at: Moment,
    imported_at: Option<Moment>,
    imported_as: Option<&'a str>,
    has_imported_id: bool,
}

#[derive(Insertable)]
#[diesel(table_name = diners, treat_none_as_default_value = false)]
struct NumberedDiner<'a> {
    id: DinerId,
    #[diesel(embed)]
    columns: DinerColumns<'a>,
}

impl<'a> DinerColumns<'a> {
    fn of(new: &'a NewDiner, now: Moment) -> Self {
        let imported = new.imported.as_ref();
        let language = imported.and_then(|imported| imported.record.language());
        Self {
            handle: new.handle.as_str(),
            handle_key: new.handle.key(),
            name: &new.name,
            name_key: text::search_key(&new.name),
            bio: &new.bio,
            email: new.email.as_deref(),
            password_hash: new.password.as_ref().map(|hash| hash.0.as_str()),
            role: new.role,
            language: language.unwrap_or_default().tag(),
            status: new.status(),
            created_at: new.joined_at().unwrap_or(now),
            imported_at: imported.map(|_| now),
            imported_as: imported.and_then(|imported| imported.name_digest.as_deref()),
            has_imported_id: new.id().is_some(),
        }
    }
}

fn insert(tx: &mut Tx, new: &[NewDiner]) -> Result<()> {
    // An id that the database gives is past every pack.
    let chosen_ids: Vec<_> = new.iter().filter_map(NewDiner::id).collect();
    NAMES.outdate(tx.sql, &chosen_ids)?;
    let (mut numbered, mut unnumbered) = (Vec::new(), Vec::new());
    for new in new {
        let columns = DinerColumns::of(new, tx.now);
        match new.id() {
            Some(id) => numbered.push(NumberedDiner { id, columns }),
            None => unnumbered.push(columns),
        }
    }
    let insert = || diesel::insert_into(diners::table);
    profile::claiming_handle(store_rows!(tx.sql, insert(), numbered))?;
    profile::claiming_handle(store_rows!(tx.sql, insert(), unnumbered))
}

fn ids_by_handle(tx: &mut Tx, created: &[NewDiner]) -> QueryResult<HashMap<String, DinerId>> {
    if created.is_empty() {
        return Ok(HashMap::new());
    }
    let keys = created.iter().map(|new| new.handle.key());
    let rows = diners::table
        .filter(diners::handle_key.eq_any(keys))
        .select((diners::handle_key, diners::id));
    Ok(rows.load(tx.sql)?.into_iter().collect())
}
