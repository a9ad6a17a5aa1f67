//! Work for later. A job is queued in the transaction that calls for it, and run by whichever server gets to it.

mod queue;
mod running;

use std::sync::Arc;
use std::time::Duration;

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

pub use self::queue::*;
pub use self::running::JobKind;
use self::running::put_off;
use super::tables::Erase;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::outbound::Outbound;
use crate::store::sql::schema::jobs;
use crate::store::{Store, Tx};

/// Its JSON is stored, so a new field needs `#[serde(default)]`.
pub trait Job: Serialize + DeserializeOwned {
    /// Stored, and so never renamed.
    const KIND: &'static str;
    const RETRIES: Retries = Retries::FOR_EVER;
    /// How many of them a server runs at once.
    const THREADS: usize = 1;

    /// It may run more than once. What must happen only once goes in [`Attempt::finish_with`].
    fn run(self, attempt: &Attempt) -> Result<()>;

    /// The diner with whose account the job is erased.
    fn owner(&self) -> Option<DinerId> {
        None
    }

    /// If not, this server leaves such jobs for another, or for a later start.
    fn can_run(_: &Config) -> bool {
        true
    }
}

/// The wait after a failure doubles each time. A server that dies in a job counts as a failure.
#[derive(Clone, Copy)]
pub struct Retries {
    pub first_wait: SignedDuration,
    pub longest_wait: SignedDuration,
    pub most_attempts: i64,
    /// No other server takes the job while an attempt may still be running.
    pub longest_run: SignedDuration,
}

impl Retries {
    pub const FOR_EVER: Self = Self {
        first_wait: SignedDuration::from_secs(5),
        longest_wait: SignedDuration::from_mins(10),
        most_attempts: i64::MAX,
        longest_run: SignedDuration::ZERO,
    };

    pub fn wait_after(self, attempts: i64) -> SignedDuration {
        let doublings = (attempts - 1).clamp(0, 30);
        self.first_wait
            .saturating_mul(1 << doublings)
            .min(self.longest_wait)
    }
}

/// Work that recurs by the clock, and so needs no row. Every server does it.
pub struct Chore {
    pub name: &'static str,
    pub every: Duration,
    pub run: fn(&Context) -> Result<()>,
}

/// What a server gives its jobs and chores.
#[derive(Clone)]
pub struct Context {
    pub store: Store,
    pub config: Arc<Config>,
    /// Every feature's, for the job that sweeps up after a deleted account.
    pub erasures: Vec<Erase>,
    pub outbound: Outbound,
}

/// One run of one job.
pub struct Attempt<'a> {
    pub context: &'a Context,
    pub id: i64,
    pub is_first: bool,
    stamp: i64,
}

impl Attempt<'_> {
    /// The same for every attempt at this job, and for no other job, even after a restore.
    pub fn job_name(&self) -> String {
        format!("{}.{:x}", self.id, self.stamp)
    }

    /// For a job that outlasts its first wait: does `work`, and keeps other servers off the job for `span` more.
    pub fn carry_on<T: Send + 'static>(
        &self,
        span: SignedDuration,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.id;
        self.context.store.write_batch(move |tx| {
            put_off(tx, id, tx.now + span)?;
            work(tx)
        })
    }

    /// Ends the job and does `work` in one transaction, unless another attempt has ended it.
    pub fn finish_with(&self, work: impl Fn(&mut Tx) -> Result<()> + Send + 'static) -> Result<()> {
        let id = self.id;
        self.context.store.write_batch(move |tx| {
            let was_waiting = diesel::delete(jobs::table.find(id)).execute(tx.sql)? > 0;
            if was_waiting { work(tx) } else { Ok(()) }
        })
    }
}
