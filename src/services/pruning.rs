//! Clearing old rows away, a short write at a time.

use std::time::Duration;

use jiff::SignedDuration;

use crate::base::error::Result;
use crate::store::index::{Urgency, change_log};
use crate::store::{Store, Tx};

/// How often a feature's chore should look for rows that have expired.
pub const EVERY: Duration = Duration::from_secs(10);
/// A Redis that is away for longer than this is rebuilt, and not caught up.
const CHANGE_LOG_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

/// Repeats a short write until it finds no more rows to deal with.
pub fn until_done(store: &Store, do_some: fn(&mut Tx) -> Result<usize>) -> Result<()> {
    while store.write_batch(do_some)? > 0 {}
    Ok(())
}

pub(super) fn prune_change_log(store: &Store) -> Result<()> {
    // A rebuild ends by replaying all that was written since it began, however long ago.
    let mark = store
        .index()
        .and_then(|index| index.mark(Urgency::Background).ok());
    if mark.is_some_and(|mark| mark.is_rebuilding()) {
        tracing::debug!("the change log is kept for a rebuild");
        return Ok(());
    }
    until_done(store, |tx| {
        Ok(change_log::prune(tx.sql, tx.now - CHANGE_LOG_LIFETIME)?)
    })
}
