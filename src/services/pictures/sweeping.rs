//! Removes the pictures that nothing holds.

use diesel::prelude::*;
use diesel::sql_types::Bool;

use super::holding;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::picture_files;
use crate::store::sql::schema::pictures;
use crate::store::storage::StorageLock;
use crate::store::{Sql, Store};

const AT_ONCE: i64 = 20;

pub fn sweep(store: &Store) -> Result<()> {
    let has_storage = store.storage().is_some();
    loop {
        let due = store.read_blocking(|db| Ok(due(db.sql, db.now, has_storage)?))?;
        if due.is_empty() {
            return Ok(());
        }
        let _lock = match store.storage() {
            Some(storage) => {
                let Some(lock) = StorageLock::if_free(store.database())? else {
                    return Ok(());
                };
                for id in &due {
                    storage.delete(&picture_files::name(id))?;
                }
                Some(lock)
            }
            None => None,
        };
        store
            .write_batch(move |tx| Ok(due.iter().try_for_each(|id| holding::delete(tx, id))?))?;
    }
}

/// A server with no storage leaves those that have a file there to one that can delete it.
fn due(sql: &mut Sql, now: Moment, has_storage: bool) -> QueryResult<Vec<String>> {
    pictures::table
        .filter(pictures::loose_until.le(now))
        .filter(
            pictures::is_in_storage
                .eq(false)
                .or(has_storage.into_sql::<Bool>()),
        )
        .select(pictures::id)
        .limit(AT_ONCE)
        .load(sql)
}
