//! Adding rows to `diners`.

use std::collections::HashMap;

use diesel::prelude::*;

use super::consent::{self, Consent};
use super::member_record::{self, MemberRecord};
use super::password::Hash;
use super::{Handle, Role, invitations, profile};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::text;
use crate::store::Tx;
use crate::store::index::sets::family::GONE;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Status;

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
    tx.announce(&[Event::BecameMember(id)])?;
    Ok(id)
}

pub fn create_all(tx: &mut Tx, new: &[NewDiner]) -> Result<()> {
    insert(tx, new)?;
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

fn insert(tx: &mut Tx, new: &[NewDiner]) -> Result<()> {
    let rows: Vec<_> = new
        .iter()
        .map(|new| {
            let imported = new.imported.as_ref();
            (
                new.id().map(|id| diners::id.eq(id)),
                diners::handle.eq(new.handle.as_str()),
                diners::handle_key.eq(new.handle.key()),
                diners::name.eq(&new.name),
                diners::name_key.eq(text::search_key(&new.name)),
                diners::bio.eq(&new.bio),
                diners::email.eq(&new.email),
                diners::password_hash.eq(new.password.as_ref().map(|hash| &hash.0)),
                diners::role.eq(new.role),
                diners::language.eq(imported
                    .and_then(|imported| imported.record.language())
                    .unwrap_or_default()
                    .tag()),
                diners::status.eq(new.status()),
                diners::created_at.eq(new.joined_at().unwrap_or(tx.now)),
                diners::imported_at.eq(imported.map(|_| tx.now)),
                diners::imported_as.eq(imported.and_then(|imported| imported.name_digest.as_ref())),
                diners::has_imported_id.eq(new.id().is_some()),
            )
        })
        .collect();
    profile::claiming_handle(each_dialect!(tx.sql, |sql| diesel::insert_into(
        diners::table
    )
    .values(rows)
    .execute(sql)))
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
