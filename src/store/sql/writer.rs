//! The process's one writer. Writes that arrive together share a transaction, and so one sync to disk.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::{Duration, Instant};

use super::batch::Batch;
use super::database::Database;
use super::dialect::Sql;
use super::tx::{Hooks, Tx};
use super::waiting::{Promised, Waiting, Write};
use crate::base::clock::Clock;
use crate::base::error::{Error, Result, catch_panic};
use crate::store::index::Index;
use crate::store::index::change_log::{self, Entry, Position};
use crate::store::wakeups::Wakeups;

/// Writes that may wait their turn. Past this, requests are shed.
const QUEUE: usize = 1024;
const WRITES_PER_COMMIT: usize = 64;
const ATTEMPTS: u32 = 3;
/// A transaction that took this long to fail would only keep its callers waiting again.
const RETRY_WITHIN: Duration = Duration::from_secs(5);

pub struct Writer {
    writes: SyncSender<Box<dyn Write>>,
    is_failing: Arc<AtomicBool>,
    pub wakeups: Arc<Wakeups>,
}

impl Writer {
    pub fn start(
        database: Database,
        index: Option<Arc<Index>>,
        clock: Clock,
        hooks: Hooks,
    ) -> Self {
        let (writes, queue) = sync_channel(QUEUE);
        let is_failing = Arc::<AtomicBool>::default();
        let wakeups = Arc::<Wakeups>::default();
        let worker = Worker {
            wakeups: wakeups.clone(),
            is_failing: is_failing.clone(),
            database,
            index,
            clock,
            hooks,
            sql: None,
        };
        std::thread::spawn(move || worker.work_through(&queue));
        Self {
            writes,
            is_failing,
            wakeups,
        }
    }

    /// Whether the last transaction was lost, or its caller had to give up on it.
    pub fn is_failing(&self) -> bool {
        self.is_failing.load(Relaxed)
    }

    pub fn note_timeout(&self) {
        self.is_failing.store(true, Relaxed);
    }

    pub fn submit<B: Batch>(&self, write: B) -> Result<Promised<B::Outcome>> {
        let (write, outcome) = Waiting::new(write);
        self.writes
            .try_send(Box::new(write))
            .map_err(|_| Error::Overloaded)?;
        Ok(outcome)
    }
}

struct Worker {
    wakeups: Arc<Wakeups>,
    is_failing: Arc<AtomicBool>,
    database: Database,
    index: Option<Arc<Index>>,
    clock: Clock,
    hooks: Hooks,
    sql: Option<Sql>,
}

/// A transaction with all its work done.
struct Prepared {
    sql: Sql,
    head: Position,
    appended: Vec<Entry>,
    wakes: HashSet<String>,
}

impl Worker {
    fn work_through(mut self, queue: &Receiver<Box<dyn Write>>) {
        while let Ok(first) = queue.recv() {
            let mut writes = vec![first];
            writes.extend(queue.try_iter().take(WRITES_PER_COMMIT - 1));
            writes.retain(|write| !write.is_abandoned());
            let commit = catch_panic(|| self.commit(&mut writes));
            self.is_failing.store(commit.is_err(), Relaxed);
            for write in writes {
                write.finish(&commit);
            }
        }
    }

    fn commit(&mut self, writes: &mut [Box<dyn Write>]) -> Result<()> {
        let started = Instant::now();
        let mut prepared = self.prepare(writes);
        // A deadlock or a dropped connection has changed nothing, so trying again is safe.
        for _ in 1..ATTEMPTS {
            if prepared.is_err() && started.elapsed() < RETRY_WITHIN {
                prepared = self.prepare(writes);
            }
        }
        let Prepared {
            mut sql,
            head,
            appended,
            wakes,
        } = prepared?;
        // Never retried: a commit whose answer was lost may have happened.
        sql.commit().map_err(Error::unavailable)?;
        if let Some(index) = &self.index {
            index.follow_commit(&mut sql, head, &appended);
        }
        self.sql = Some(sql);
        self.wakeups.wake(wakes);
        Ok(())
    }

    /// On an error the connection is dropped, which rolls everything back.
    fn prepare(&mut self, writes: &mut [Box<dyn Write>]) -> Result<Prepared> {
        let mut sql = match self.sql.take() {
            Some(sql) => sql,
            None => self.database.connect_writer().map_err(Error::unavailable)?,
        };
        sql.begin_writing().map_err(Error::unavailable)?;
        let mut tx = Tx::new(&mut sql, &self.clock, &self.hooks.listeners);
        for prelude in &self.hooks.preludes {
            prelude(&mut tx).map_err(|error| tx.sql.explain(error))?;
        }
        let mut later: Vec<&mut dyn Write> = writes.iter_mut().map(Box::as_mut).collect();
        while !later.is_empty() {
            later.remove(0).run(&mut tx, &mut later)?;
        }
        let announced = std::mem::take(&mut tx.announced);
        for epilogue in &self.hooks.epilogues {
            epilogue(&mut tx, &announced).map_err(|error| tx.sql.explain(error))?;
        }
        if self.is_failing.load(Relaxed) {
            // A transaction that stores nothing would succeed on a full disk too.
            tx.sets.add_blank();
        }
        let head = change_log::head(tx.sql).map_err(Error::unavailable)?;
        let appended =
            change_log::append(tx.sql, head, &tx.sets, tx.now).map_err(Error::unavailable)?;
        Ok(Prepared {
            wakes: tx.wakes,
            sql,
            head,
            appended,
        })
    }
}
