//! Carries pictures between SQL and the storage, while the site serves.
//!
//! A picture's bytes are whole in their new home before they leave the old, so a move can be cut off anywhere.

use anyhow::{Result, ensure};
use diesel::prelude::*;

use super::holding;
use crate::base::picture_files;
use crate::store::sql::schema::{picture_files as files, pictures};
use crate::store::storage::{Storage, StorageLock};
use crate::store::{Sql, Store};

const AT_ONCE: i64 = 20;

#[derive(Default)]
pub struct Moved {
    pub count: u64,
    /// The files that the storage should have had, and did not.
    pub lost: Vec<String>,
}

pub fn to_storage(store: &Store, storage: &Storage) -> Result<Moved> {
    let mut lock = StorageLock::wait_for(store.database())?;
    let (mut moved, mut after) = (Moved::default(), String::new());
    loop {
        let next = files::table.filter(files::id.gt(after)).order(files::id);
        let ids: Vec<String> = next.select(files::id).limit(AT_ONCE).load(&mut lock.sql)?;
        let Some(last) = ids.last() else {
            return Ok(moved);
        };
        after = last.clone();
        // The mark comes first, so that a picture deleted from now on has its file swept too.
        mark(store, ids.clone(), true)?;
        for id in &ids {
            let bytes = files::table.find(id).select(files::bytes);
            if let Some(bytes) = bytes.first::<Vec<u8>>(&mut lock.sql).optional()? {
                put_and_compare(storage, &picture_files::name(id), bytes)?;
                moved.count += 1;
            }
        }
        store.write_batch(move |tx| {
            Ok(diesel::delete(files::table.filter(files::id.eq_any(&ids))).execute(tx.sql)?)
        })?;
    }
}

fn put_and_compare(storage: &Storage, name: &str, bytes: Vec<u8>) -> Result<()> {
    storage.put(name, &bytes)?;
    ensure!(
        storage.get(name)? == Some(bytes),
        "{storage} did not give {name} back as it was written"
    );
    Ok(())
}

pub fn to_sql(store: &Store, storage: &Storage) -> Result<Moved> {
    let mut lock = StorageLock::wait_for(store.database())?;
    let (mut moved, mut after) = (Moved::default(), String::new());
    while let Some(picture) = next_in_storage(&mut lock.sql, &after)? {
        after = picture.id.clone();
        let name = picture_files::name(&picture.id);
        if !picture.is_also_in_sql {
            let Some(bytes) = storage.get(&name)? else {
                // One that nothing holds may still be on its way up.
                if picture.is_held {
                    moved.lost.push(name);
                }
                continue;
            };
            let id = picture.id.clone();
            store.write_batch(move |tx| Ok(holding::add_file(tx.sql, &id, &bytes)?))?;
        }
        storage.delete(&name)?;
        mark(store, vec![picture.id], false)?;
        moved.count += 1;
    }
    Ok(moved)
}

fn mark(store: &Store, ids: Vec<String>, is_in_storage: bool) -> Result<()> {
    store.write_batch(move |tx| {
        let marked = diesel::update(pictures::table.filter(pictures::id.eq_any(&ids)));
        Ok(marked
            .set(pictures::is_in_storage.eq(is_in_storage))
            .execute(tx.sql)?)
    })?;
    Ok(())
}

/// A picture that may have a file in the storage.
#[derive(Queryable)]
pub struct InStorage {
    pub id: String,
    pub is_held: bool,
    pub is_also_in_sql: bool,
}

/// They come in the order of their ids, and the first is after "".
pub fn next_in_storage(sql: &mut Sql, after: &str) -> QueryResult<Option<InStorage>> {
    pictures::table
        .left_join(files::table)
        .filter(pictures::id.gt(after))
        .filter(pictures::is_in_storage.eq(true))
        .order(pictures::id)
        .select((
            pictures::id,
            pictures::holders.gt(0),
            files::id.nullable().is_not_null(),
        ))
        .first(sql)
        .optional()
}

/// For a restore, which puts every picture's bytes in the one place.
pub fn mark_all(sql: &mut Sql, is_in_storage: bool) -> QueryResult<()> {
    diesel::update(pictures::table)
        .set(pictures::is_in_storage.eq(is_in_storage))
        .execute(sql)
        .map(drop)
}
