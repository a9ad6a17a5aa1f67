//! Removes the pictures that nothing holds.

use diesel::prelude::*;

use super::holding;
use crate::base::error::Result;
use crate::services::pruning;
use crate::store::Store;
use crate::store::sql::schema::pictures;

const AT_ONCE: i64 = 20;

pub fn sweep(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        let due = pictures::table.filter(pictures::loose_until.le(tx.now));
        let ids: Vec<String> = due.select(pictures::id).limit(AT_ONCE).load(tx.sql)?;
        for id in &ids {
            holding::delete(tx, id)?;
        }
        Ok(ids.len())
    })
}
