//! SQL, which holds the truth, and the Redis sets that index it. `docs/architecture.md` has the rules.

pub mod index;
pub mod sql;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use tokio::time::timeout;

use self::index::Index;
use self::sql::dialect::Database;
use self::sql::migrations;
use self::sql::pool::ReadPool;
use self::sql::writer::Writer;
use crate::base::clock::{Clock, Moment};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::gate::Gate;
use crate::base::metrics::METRICS;

pub use self::sql::dialect::Sql;
pub use self::sql::reader::Reader;
pub use self::sql::writer::{Prelude, Tx};

/// Reads that run at once.
const READERS: u32 = 12;
/// Connections beyond those, for scans and for work outside any request.
const SPARE_CONNECTIONS: u32 = 12;
/// Reads that may wait their turn. Past this, requests are shed.
const READ_QUEUE: usize = 1024;
const READ_PATIENCE: Duration = Duration::from_secs(5);
/// Long enough to sit behind the close of a very large lottery.
const WRITE_PATIENCE: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    pool: ReadPool,
    writer: Writer,
    index: Option<Arc<Index>>,
    clock: Clock,
    readers: Gate,
    scans: Gate,
    long_work: Gate,
}

impl Store {
    /// Creates and migrates the database as needed. `prelude` runs at the start of every write transaction.
    pub fn open(config: &Config, prelude: Prelude) -> anyhow::Result<Self> {
        let database = Database::of(config)?;
        migrations::run(&database).with_context(|| format!("cannot open {database}"))?;
        let index = Index::of(config, READERS + SPARE_CONNECTIONS)?.map(Arc::new);
        let clock = Clock { shift_file: config.test_clock.clone() };
        Ok(Self(Arc::new(Shared {
            writer: Writer::start(database.clone(), index.clone(), clock.clone(), vec![prelude]),
            pool: ReadPool::new(database, READERS + SPARE_CONNECTIONS),
            readers: Gate::new(READERS as usize, READ_QUEUE),
            scans: Gate::new(3, 32),
            long_work: Gate::new(2, 64),
            index,
            clock,
        })))
    }

    pub fn now(&self) -> Moment {
        self.0.clock.now()
    }

    pub fn index(&self) -> Option<&Index> {
        self.0.index.as_deref()
    }

    /// Reads off the request threads. `work` runs again if its connection turns out to be dead.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_behind(&self.0.readers, work).await
    }

    /// As [`Self::read`], for a search that may walk a table. However many there are, pages keep their readers.
    pub async fn scan<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_behind(&self.0.scans, work).await
    }

    async fn read_behind<T: Send + 'static>(
        &self,
        gate: &Gate,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        let reading = gate.run(move || {
            store.0.pool.retrying(&mut |sql| Reader::new(sql, store.index(), store.now()).in_snapshot(&work))
        });
        timeout(READ_PATIENCE, reading).await.map_err(|_| Error::Overloaded)??
    }

    /// As [`Self::read`], for a few look-ups by key. SQLite does those in less time than a change of thread takes.
    pub async fn quick_read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.0.pool.if_sqlite_is_idle(|sql| Reader::new(sql, None, self.now()).in_snapshot(&work)) {
            Some(outcome) => outcome,
            None => self.read(work).await,
        }
    }

    /// Reads on this thread, once, for as long as it takes.
    pub fn read_blocking<T>(&self, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        self.0.pool.once(|sql| work(&mut Reader::new(sql, self.index(), self.now())))
    }

    /// Runs `work` as the only writer anywhere, and answers once it is durable. An error undoes it.
    /// It runs again if the transaction is lost before the commit.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = timeout(WRITE_PATIENCE, self.0.writer.submit(work)?).await;
        outcome.map_err(|_| Error::Overloaded)?.map_err(Error::fault)?
    }

    pub fn write_blocking<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.0.writer.submit(work)?.blocking_recv().map_err(Error::fault)?
    }

    /// For the few requests that may take seconds, such as a draw. They take no reader's place.
    pub async fn run_long<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        self.0.long_work.run(move || work(&store)).await?
    }

    /// One short write of many. The pause after it gives other processes' writers a turn.
    pub fn write_batch<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.write_blocking(work).inspect(|_| std::thread::sleep(Duration::from_millis(5)))
    }

    pub fn note_pool_sizes(&self) {
        METRICS.note_pool("sql", self.0.pool.state());
        if let Some(index) = self.index() {
            METRICS.note_pool("redis", index.pool_state());
        }
    }
}
