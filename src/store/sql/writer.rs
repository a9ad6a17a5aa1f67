//! The process's one writer. Jobs that arrive together share a transaction, and so one sync to disk.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use diesel::connection::SimpleConnection;
use tokio::sync::oneshot;

use super::dialect::{Database, Sql};
use crate::base::clock::{Clock, Moment};
use crate::base::error::{Error, Result};
use crate::store::index::Index;
use crate::store::index::change_log::{self, Changes, Entry, Position};

/// Writes that may wait their turn. Past this, requests are shed.
const QUEUE: usize = 1024;
const JOBS_PER_COMMIT: usize = 64;
const ATTEMPTS: u32 = 3;
/// A transaction that took this long to fail would only keep its callers waiting again.
const RETRY_WITHIN: Duration = Duration::from_secs(5);

/// What must happen before any other write may.
pub type Prelude = fn(&mut Tx) -> Result<()>;

/// A write in progress. Whoever changes who is in a set says so in `sets`.
pub struct Tx<'a> {
    pub sql: &'a mut Sql,
    /// Read after the lock was taken, so it orders this write against every other.
    pub now: Moment,
    pub sets: Changes,
}

pub struct Writer(SyncSender<Box<dyn Job>>);

impl Writer {
    pub fn start(database: Database, index: Option<Arc<Index>>, clock: Clock, prelude: Prelude) -> Self {
        let (jobs, queue) = sync_channel(QUEUE);
        std::thread::spawn(move || {
            Worker { database, index, clock, prelude, sql: None }.work_through(&queue)
        });
        Self(jobs)
    }

    pub fn submit<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<oneshot::Receiver<Result<T>>> {
        let (reply, outcome) = oneshot::channel();
        let job = Waiting { work: Box::new(work), outcome: Err(Error::Overloaded), reply };
        self.0.try_send(Box::new(job)).map_err(|_| Error::Overloaded)?;
        Ok(outcome)
    }
}

/// Hides a job's result type from the queue.
trait Job: Send {
    /// Keeps the result until the commit, and says whether it was a success.
    fn run(&mut self, tx: &mut Tx) -> bool;
    fn finish(self: Box<Self>, commit: Result<()>);
    fn is_abandoned(&self) -> bool;
}

type Work<T> = Box<dyn Fn(&mut Tx) -> Result<T> + Send>;

struct Waiting<T> {
    work: Work<T>,
    outcome: Result<T>,
    reply: oneshot::Sender<Result<T>>,
}

impl<T: Send> Job for Waiting<T> {
    fn run(&mut self, tx: &mut Tx) -> bool {
        // One job's bug must not take the site's only writer with it.
        let outcome = catch_unwind(AssertUnwindSafe(|| (self.work)(tx)));
        self.outcome = outcome.unwrap_or_else(|_| Err(anyhow!("a write panicked").into()));
        self.outcome.is_ok()
    }

    fn finish(self: Box<Self>, commit: Result<()>) {
        let _ = self.reply.send(commit.and(self.outcome));
    }

    fn is_abandoned(&self) -> bool {
        self.reply.is_closed()
    }
}

struct Worker {
    database: Database,
    index: Option<Arc<Index>>,
    clock: Clock,
    prelude: Prelude,
    sql: Option<Sql>,
}

/// A transaction with all its work done.
struct Ready {
    sql: Sql,
    head: Position,
    appended: Vec<Entry>,
}

impl Worker {
    fn work_through(mut self, queue: &Receiver<Box<dyn Job>>) {
        while let Ok(first) = queue.recv() {
            let waiting = std::iter::once(first).chain(queue.try_iter());
            let mut jobs: Vec<_> = waiting.filter(|job| !job.is_abandoned()).take(JOBS_PER_COMMIT).collect();
            let commit = self.commit(&mut jobs).map_err(|error| match error {
                Error::Unavailable(cause) => cause,
                other => other.to_string(),
            });
            for job in jobs {
                job.finish(commit.clone().map_err(Error::Unavailable));
            }
        }
    }

    fn commit(&mut self, jobs: &mut [Box<dyn Job>]) -> Result<()> {
        let started = Instant::now();
        let mut ready = self.prepare(jobs);
        // A deadlock or a dropped connection has changed nothing, so trying again is safe.
        for _ in 1..ATTEMPTS {
            if ready.is_err() && started.elapsed() < RETRY_WITHIN {
                ready = self.prepare(jobs);
            }
        }
        let Ready { mut sql, head, appended } = ready?;
        // Never retried: a commit whose answer was lost may have happened.
        sql.commit()?;
        if let Some(index) = &self.index {
            index.follow_commit(&mut sql, head, &appended);
        }
        self.sql = Some(sql);
        Ok(())
    }

    /// On an error the connection is dropped, which rolls everything back.
    fn prepare(&mut self, jobs: &mut [Box<dyn Job>]) -> Result<Ready> {
        let mut sql = match self.sql.take() {
            Some(sql) => sql,
            None => self.database.connect_writer()?,
        };
        sql.begin_writing()?;
        let mut tx = Tx { sql: &mut sql, now: self.clock.now(), sets: Changes::default() };
        (self.prelude)(&mut tx)?;
        for job in jobs {
            let kept = tx.sets.len();
            tx.sql.batch_execute("SAVEPOINT job")?;
            if !job.run(&mut tx) {
                tx.sets.truncate(kept);
                // This fails if the database has ended the whole transaction, as it does on a deadlock.
                tx.sql.batch_execute("ROLLBACK TO SAVEPOINT job")?;
            }
            tx.sql.release_savepoint()?;
        }
        let head = change_log::head(tx.sql)?;
        let appended = change_log::append(tx.sql, head, &tx.sets, tx.now)?;
        Ok(Ready { sql, head, appended })
    }
}
