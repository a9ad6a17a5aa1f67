//! The chore that keeps a searched table's packs made.

use std::time::Duration;

use crate::base::error::Result;
use crate::store::Store;
use crate::store::sql::scanning::Searchable;

pub const EVERY: Duration = Duration::from_secs(10);

pub fn catch_up(store: &Store, table: &'static Searchable) -> Result<()> {
    let mut is_behind = store.read_blocking(|db| Ok(table.next_to_pack(db.sql)?.is_some()))?;
    while is_behind {
        is_behind = store.write_batch(|tx| Ok(table.pack_next(tx.sql)?))?;
    }
    Ok(())
}
