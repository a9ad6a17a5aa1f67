//! For imports: looks up many diners at once, by id or by handle.

use std::collections::HashMap;

use diesel::prelude::*;

use super::Handle;
use crate::base::ids::DinerId;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Status;
use crate::store::{Sql, Tx};

pub enum DinerKey {
    Id(DinerId),
    Handle(Handle),
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = diners)]
pub struct KnownDiner {
    pub id: DinerId,
    pub handle_key: String,
    pub status: Status,
}

#[derive(Default)]
pub struct KnownDiners {
    by_id: HashMap<DinerId, KnownDiner>,
    by_handle: HashMap<String, DinerId>,
}

impl KnownDiners {
    pub fn load<'a>(
        sql: &mut Sql,
        named: impl IntoIterator<Item = &'a DinerKey>,
    ) -> QueryResult<Self> {
        let mut known = Self::default();
        known.look_up(sql, named)?;
        Ok(known)
    }

    pub fn look_up<'a>(
        &mut self,
        sql: &mut Sql,
        named: impl IntoIterator<Item = &'a DinerKey>,
    ) -> QueryResult<()> {
        let (mut ids, mut keys) = (Vec::new(), Vec::new());
        for named in named {
            match named {
                DinerKey::Id(id) => ids.push(*id),
                DinerKey::Handle(handle) => keys.push(handle.key()),
            }
        }
        let mut found: Vec<KnownDiner> = Vec::new();
        for ids in ids.chunks(MAX_IDS) {
            found.extend(
                diners::table
                    .filter(among(diners::id, ids))
                    .select(KnownDiner::as_select())
                    .load(sql)?,
            );
        }
        for keys in keys.chunks(MAX_IDS) {
            found.extend(
                diners::table
                    .filter(diners::handle_key.eq_any(keys))
                    .select(KnownDiner::as_select())
                    .load(sql)?,
            );
        }
        for diner in found {
            self.insert(diner);
        }
        Ok(())
    }

    /// Notes a diner who is about to be created.
    pub fn add(&mut self, id: DinerId, handle: &Handle) {
        self.insert(KnownDiner {
            id,
            handle_key: handle.key(),
            status: Status::Active,
        });
    }

    pub fn get(&self, named: &DinerKey) -> Option<&KnownDiner> {
        match named {
            DinerKey::Id(id) => self.by_id.get(id),
            DinerKey::Handle(handle) => self.with_handle(handle),
        }
    }

    pub fn with_handle(&self, handle: &Handle) -> Option<&KnownDiner> {
        self.by_id.get(self.by_handle.get(&handle.key())?)
    }

    fn insert(&mut self, listed: KnownDiner) {
        self.by_handle.insert(listed.handle_key.clone(), listed.id);
        self.by_id.insert(listed.id, listed);
    }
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
