//! Builds the sets afresh while the site takes writes.
//!
//! A token stands in place of the position throughout, so no reader believes a half-built set, and
//! each step is refused unless that token still stands.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::change_log::{self, Changes};
use super::{Index, Mark, Step, Urgency, keyspace, truth};
use crate::base::metrics::METRICS;
use crate::store::Store;

/// If the rebuilder dies, its token vanishes after this long and another takes over.
const LEASE: Duration = Duration::from_secs(6);

/// For the command line: takes over from any rebuild in progress.
pub fn now(store: &Store, index: &Index) -> Result<()> {
    keyspace::claim(store, index, &mut false)?;
    while !from(store, index, index.mark(Urgency::Background)?)? {}
    Ok(())
}

/// False if the mark is no longer `seen`, which means that someone else has acted on it.
pub(super) fn from(store: &Store, index: &Index, seen: Mark) -> Result<bool> {
    let mut rebuild = Rebuild { index, token: seen };
    if !rebuild.try_step(Mark::rebuilding(), "")? {
        return Ok(false);
    }
    let mut position = store.read_blocking(|db| Ok(change_log::head(db.sql)?))?;
    keyspace::each_batch_of_sets(store, index, |sets| {
        let mut changes = Changes::default();
        for set in sets {
            changes.unlink(set);
        }
        rebuild.apply(&changes)
    })?;
    truth::each_batch(store, |members| {
        let mut changes = Changes::default();
        for (set, ids) in members {
            changes.add(set, &ids);
        }
        rebuild.apply(&changes)
    })?;

    // The copy may hold changes from after the position. They must all be replayed before anyone reads.
    let head = store.read_blocking(|db| Ok(change_log::head(db.sql)?))?;
    while position.seq < head.seq {
        let entries = store.read_blocking(|db| Ok(change_log::after(db.sql, position)?))?;
        for entry in entries
            .filter(|entries| !entries.is_empty())
            .context("the change log moved on during a rebuild")?
        {
            rebuild.step(Mark::rebuilding(), &entry.changes)?;
            position = entry.position;
        }
    }
    rebuild.step(position.into(), "")?;
    METRICS.index_rebuilds.inc();
    Ok(true)
}

struct Rebuild<'a> {
    index: &'a Index,
    /// It changes at every step, so a Redis that comes back from a mid-rebuild snapshot is noticed.
    token: Mark,
}

impl Rebuild<'_> {
    fn apply(&mut self, changes: &Changes) -> Result<()> {
        // Even with nothing to change, the lease needs renewing.
        self.step(Mark::rebuilding(), "")?;
        changes
            .batches()
            .iter()
            .try_for_each(|batch| self.step(Mark::rebuilding(), batch))
    }

    fn step(&mut self, to: Mark, changes: &str) -> Result<()> {
        ensure!(self.try_step(to, changes)?, "the rebuild was interrupted");
        Ok(())
    }

    fn try_step(&mut self, to: Mark, changes: &str) -> Result<bool> {
        let step = Step {
            from: &self.token,
            to: &to,
            changes,
            lease: to.is_rebuilding().then_some(LEASE),
        };
        let found = self.index.advance(step, Urgency::Background)?;
        let token_stood = found == self.token;
        self.token = to;
        Ok(token_stood)
    }
}
