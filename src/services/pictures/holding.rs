//! Who needs a picture. Several rows may share one, and the last to let go removes it.
//!
//! A picture is stored before the write that uses it, so that no other write waits for its bytes. Until that write
//! holds it, it is *loose*, and is swept away if none does.

use anyhow::anyhow;
use diesel::prelude::*;
use jiff::SignedDuration;

use super::storage_down;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::picture_files;
use crate::store::sql::schema::{picture_files as files, pictures};
use crate::store::{Sql, Store, Tx};

const LOOSE_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// Which route may serve a picture.
#[derive(Clone, Copy, PartialEq)]
pub enum Exposure {
    /// `/pictures/`.
    Public,
    /// Only its holder's own, which checks the reader.
    Guarded,
}

pub struct NewPicture {
    pub id: String,
    pub bytes: Vec<u8>,
    pub exposure: Exposure,
}

impl NewPicture {
    /// In the storage if there is one, and else in SQL.
    pub async fn store(self, store: &Store) -> Result<()> {
        let now = store.now();
        if store.storage().is_none() {
            return store
                .write_unlocked(move |sql| self.store_in_sql(sql, now))
                .await;
        }
        // The row comes first, so that a crash leaves no file that nothing would sweep away.
        let (name, row) = (picture_files::name(&self.id), self.loose_row(now, true));
        store.write_unlocked(move |sql| row.insert(sql)).await?;
        let written = store.with_storage(move |storage| storage.put(&name, &self.bytes));
        written.await.map_err(storage_down)
    }

    pub fn store_in_sql(&self, sql: &mut Sql, now: Moment) -> QueryResult<()> {
        self.loose_row(now, false).insert(sql)?;
        add_file(sql, &self.id, &self.bytes)
    }

    fn loose_row(&self, now: Moment, is_in_storage: bool) -> LooseRow {
        LooseRow {
            id: self.id.clone(),
            loose_until: now + LOOSE_LIFETIME,
            is_guarded: self.exposure == Exposure::Guarded,
            is_in_storage,
        }
    }
}

#[derive(Insertable)]
#[diesel(table_name = pictures, treat_none_as_default_value = false)]
struct LooseRow {
    id: String,
    loose_until: Moment,
    is_guarded: bool,
    is_in_storage: bool,
}

impl LooseRow {
    fn insert(&self, sql: &mut Sql) -> QueryResult<()> {
        let row = (self, pictures::holders.eq(0));
        diesel::insert_into(pictures::table)
            .values(row)
            .execute(sql)
            .map(drop)
    }
}

pub(super) fn add_file(sql: &mut Sql, id: &str, bytes: &[u8]) -> QueryResult<()> {
    let file = (files::id.eq(id), files::bytes.eq(bytes));
    diesel::insert_into(files::table)
        .values(file)
        .execute(sql)
        .map(drop)
}

pub fn hold(tx: &mut Tx, id: &str) -> Result<()> {
    let is_kept = pictures::loose_until
        .is_null()
        .or(pictures::loose_until.gt(tx.now));
    let held = (
        pictures::holders.eq(pictures::holders + 1),
        pictures::loose_until.eq(None::<Moment>),
    );
    let found = diesel::update(pictures::table.find(id).filter(is_kept))
        .set(held)
        .execute(tx.sql)?;
    if found == 0 {
        return Err(anyhow!("picture {id} has been swept away").into());
    }
    Ok(())
}

/// Call it once the holder's row no longer names the picture.
pub fn release(tx: &mut Tx, id: &str) -> Result<()> {
    let picture = || pictures::table.find(id);
    diesel::update(picture())
        .set(pictures::holders.eq(pictures::holders - 1))
        .execute(tx.sql)?;
    let left = picture().select((pictures::holders, pictures::is_in_storage));
    match left.first::<(i64, bool)>(tx.sql).optional()? {
        Some((0, false)) => delete(tx, id)?,
        // The sweep removes its file, since no write may wait for the storage.
        Some((0, true)) => {
            diesel::update(picture())
                .set(pictures::loose_until.eq(tx.now))
                .execute(tx.sql)?;
        }
        _ => {}
    }
    Ok(())
}

/// For a row whose picture has changed.
pub fn exchange(tx: &mut Tx, old: Option<&str>, new: Option<&str>) -> Result<()> {
    if let Some(new) = new {
        hold(tx, new)?;
    }
    match old {
        Some(old) => release(tx, old),
        None => Ok(()),
    }
}

pub(super) fn delete(tx: &mut Tx, id: &str) -> QueryResult<()> {
    diesel::delete(files::table.find(id)).execute(tx.sql)?;
    diesel::delete(pictures::table.find(id)).execute(tx.sql)?;
    Ok(())
}
