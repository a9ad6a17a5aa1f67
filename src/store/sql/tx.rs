//! A write in progress.

use std::collections::HashSet;

use diesel::connection::SimpleConnection;
use jiff::tz::TimeZone;

use super::dialect::Sql;
use crate::base::clock::{Clock, Moment};
use crate::base::error::{Error, Result, catch_panic};
use crate::base::event::Event;
use crate::store::index::change_log::Changes;

/// What must happen before any other write may. Its error fails them all, so it does each row's work in a
/// [`Tx::try_step`].
pub type Prelude = fn(&mut Tx) -> Result<()>;

/// Hears every event, in the transaction that announces it. It does a little, or queues a job.
/// The events of one batch come together, so that they can share statements.
pub type Listener = fn(&mut Tx, &[Event]) -> Result<()>;

/// Gets all the events that stand once a transaction's writes are done, just before its commit.
/// Its error fails them all, so it must not fail for any one event's sake.
pub type Epilogue = fn(&mut Tx, &[Event]) -> Result<()>;

/// What the features add to each transaction.
#[derive(Default)]
pub struct Hooks {
    pub preludes: Vec<Prelude>,
    pub listeners: Vec<Listener>,
    pub epilogues: Vec<Epilogue>,
}

/// Whoever changes who is in a set says so in `sets`.
pub struct Tx<'a> {
    pub sql: &'a mut Sql,
    /// Read after the lock was taken, so it orders this write against every other.
    pub now: Moment,
    /// For a site whose admins have chosen none.
    pub server_zone: &'a TimeZone,
    pub sets: Changes,
    /// The threads to wake after the commit.
    pub wakes: HashSet<String>,
    listeners: &'a [Listener],
    /// Less those of steps that were undone.
    pub(super) announced: Vec<Event>,
    /// How many calls of [`Self::try_step`] are under way.
    depth: usize,
}

impl<'a> Tx<'a> {
    pub(super) fn new(sql: &'a mut Sql, clock: &'a Clock, listeners: &'a [Listener]) -> Self {
        Self {
            sql,
            now: clock.now(),
            server_zone: &clock.zone,
            sets: Changes::default(),
            wakes: HashSet::new(),
            listeners,
            announced: Vec::new(),
            depth: 0,
        }
    }

    /// A listener's failure is the verb's own.
    pub fn announce(&mut self, events: &[Event]) -> Result<()> {
        self.announced.extend(events);
        for listener in self.listeners {
            listener(self, events)?;
        }
        Ok(())
    }

    /// Runs a step that may fail or panic without taking the rest of the transaction with it.
    /// The outer error means that the whole transaction is lost, as on a deadlock.
    pub fn try_step<T>(&mut self, step: impl FnOnce(&mut Self) -> Result<T>) -> Result<Result<T>> {
        let savepoint = format!("step_{}", self.depth);
        let (changes_before, events_before) = (self.sets.len(), self.announced.len());
        self.sql
            .batch_execute(&format!("SAVEPOINT {savepoint}"))
            .map_err(Error::unavailable)?;
        self.depth += 1;
        let outcome = catch_panic(|| step(self));
        self.depth -= 1;
        if outcome.is_err() {
            self.sets.truncate(changes_before);
            self.announced.truncate(events_before);
            self.sql
                .batch_execute(&format!("ROLLBACK TO SAVEPOINT {savepoint}"))
                .map_err(Error::unavailable)?;
        }
        self.sql
            .release_savepoint(&savepoint)
            .map_err(Error::unavailable)?;
        Ok(outcome)
    }
}
