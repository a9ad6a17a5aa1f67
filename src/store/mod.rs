//! SQL, which holds the truth, and the Redis sets that index it. `docs/architecture.md` has the rules.

pub mod index;
pub mod sql;
pub mod storage;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
pub mod wakeups;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use diesel::{Connection, QueryResult};
use tokio::time::timeout;

use self::index::Index;
use self::index::sets::Family;
use self::sql::batch::Batch;
use self::sql::database::Database;
pub use self::sql::dialect::Sql;
use self::sql::pool::ReadPool;
pub use self::sql::reader::Reader;
pub use self::sql::tx::{Epilogue, Hooks, Listener, Prelude, Tx};
use self::sql::versions::Versions;
use self::sql::waiting::Lone;
use self::sql::writer::Writer;
use self::storage::Storage;
use self::wakeups::Wakeups;
use crate::base::clock::{Clock, Moment};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::gate::Gate;
use crate::base::metrics::METRICS;
use crate::base::pooling::Pooling;

/// The writer's and the watchdog's.
const CONNECTIONS_OUTSIDE_POOL: u32 = 2;
/// Reads that may wait their turn. Past this, requests are shed.
const READ_QUEUE: usize = 1024;
const READ_PATIENCE: Duration = Duration::from_secs(5);
/// Long enough to sit behind the close of a very large lottery.
const WRITE_PATIENCE: Duration = Duration::from_secs(20);
const STORAGE_PATIENCE: Duration = Duration::from_secs(12);

const PAUSE_BETWEEN_BATCHES: Duration = Duration::from_millis(5);

#[derive(Clone)]
pub struct Store {
    shared: Arc<Shared>,
    /// As they were when a request came, if that is already known.
    versions: Option<Arc<Versions>>,
}

/// What the features add to the store.
#[derive(Default)]
pub struct Extensions {
    pub hooks: Hooks,
    pub families: Vec<&'static Family>,
}

struct Shared {
    families: Vec<&'static Family>,
    database: Database,
    pool: ReadPool,
    writer: Writer,
    index: Option<Arc<Index>>,
    storage: Option<Storage>,
    clock: Clock,
    readers: Gate,
    scans: Gate,
    long_work: Gate,
    urgent_work: Gate,
    storage_work: Gate,
}

impl Store {
    /// The database must be migrated already.
    pub fn open(
        config: &Config,
        database: Database,
        extensions: Extensions,
    ) -> anyhow::Result<Self> {
        let pooled = config.database_connections - CONNECTIONS_OUTSIDE_POOL;
        // The other half is for scans, and for work outside any request.
        let readers = pooled.div_ceil(2) as usize;
        let index = Index::of(config, pooled + 1)?.map(Arc::new);
        #[cfg(feature = "mysql")]
        if let Database::Mysql(address) = &database {
            sql::mysql::watchdog::start(address.clone());
        }
        let clock = Clock {
            shift_file: config.test_clock.clone(),
            zone: config.site_time_zone.clone(),
        };
        let shared = Arc::new(Shared {
            database: database.clone(),
            writer: Writer::start(
                database.clone(),
                index.clone(),
                clock.clone(),
                extensions.hooks,
            ),
            families: extensions.families,
            pool: ReadPool::new(database, pooled),
            readers: Gate::new(readers, READ_QUEUE),
            scans: Gate::new(readers.div_ceil(4), 32),
            long_work: Gate::new(2, 64),
            urgent_work: Gate::new(2, 64),
            storage_work: Gate::new(16, READ_QUEUE),
            storage: Storage::of(config)?,
            index,
            clock,
        });
        Ok(Self {
            shared,
            versions: None,
        })
    }

    /// For one request that changes no set and no summary. It spares each of its reads some statements.
    pub fn as_of(&self, versions: Versions) -> Self {
        Self {
            versions: Some(Arc::new(versions)),
            ..self.clone()
        }
    }

    pub fn now(&self) -> Moment {
        self.shared.clock.now()
    }

    pub fn families(&self) -> impl Iterator<Item = &'static Family> {
        self.shared.families.iter().copied()
    }

    pub fn wakeups(&self) -> &Wakeups {
        &self.shared.writer.wakeups
    }

    pub fn clock(&self) -> &Clock {
        &self.shared.clock
    }

    pub fn database(&self) -> &Database {
        &self.shared.database
    }

    pub fn storage(&self) -> Option<&Storage> {
        self.shared.storage.as_ref()
    }

    pub fn index(&self) -> Option<&Index> {
        self.shared.index.as_deref()
    }

    /// Reads off the request threads. `work` runs again if its connection turns out to be dead.
    pub async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_behind(&self.shared.readers, work).await
    }

    /// As [`Self::read`], for a search that may walk a table. However many there are, pages keep their readers.
    pub async fn scan<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.read_behind(&self.shared.scans, work).await
    }

    async fn read_behind<T: Send + 'static>(
        &self,
        gate: &Gate,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        let reading = gate.run(move || {
            store.shared.pool.retrying(&mut |sql| {
                Reader::new(sql, store.index(), store.now())
                    .knowing(store.versions.as_deref())
                    .in_snapshot(&work)
            })
        });
        timeout(READ_PATIENCE, reading)
            .await
            .map_err(|_| Error::Overloaded)??
    }

    /// As [`Self::read`], for a few look-ups by key. SQLite does those in less time than a change of thread takes.
    pub async fn quick_read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Reader) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.read_at_once(|db| db.in_snapshot(&work)) {
            Some(outcome) => outcome,
            None => self.read(work).await,
        }
    }

    /// As [`Self::quick_read`], for a look-up that every request makes. Those that would have to wait share a statement.
    pub async fn read_with_others<Key: Send + 'static, T: Send + 'static>(
        &self,
        pooling: &Pooling<Key, T>,
        key: Key,
        look_up_all: fn(&mut Reader, &[Key]) -> Result<Vec<T>>,
    ) -> Result<T> {
        // One statement needs no snapshot.
        let keys = std::slice::from_ref(&key);
        if let Some(found) = self.read_at_once(|mut db| look_up_all(&mut db, keys)) {
            return Ok(found?.remove(0));
        }
        let store = self.clone();
        let reading = pooling.ask(key, async move |keys: Vec<Key>| {
            store.read(move |db| look_up_all(db, &keys)).await
        });
        timeout(READ_PATIENCE, reading)
            .await
            .map_err(|_| Error::Overloaded)?
    }

    /// `None` unless SQLite has a connection to spare.
    fn read_at_once<T>(&self, work: impl FnOnce(Reader) -> Result<T>) -> Option<Result<T>> {
        self.shared
            .pool
            .if_sqlite_is_idle(|sql| work(Reader::new(sql, None, self.now())))
    }

    /// Reads on this thread, once, for as long as it takes.
    pub fn read_blocking<T>(&self, work: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        self.shared
            .pool
            .once(|sql| work(&mut Reader::new(sql, self.index(), self.now())))
    }

    /// Runs `work` as the only writer anywhere, and answers once it is durable. An error undoes it.
    /// It runs again if the transaction is lost before the commit.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.write_with_others(Lone::new(work)).await
    }

    /// As [`Self::write`], in one batch with those of its kind that are waiting.
    pub async fn write_with_others<B: Batch>(&self, write: B) -> Result<B::Outcome> {
        let outcome = timeout(WRITE_PATIENCE, self.shared.writer.submit(write)?).await;
        outcome
            .inspect_err(|_| self.shared.writer.note_timeout())
            .map_err(|_| Error::Overloaded)?
            .map_err(Error::fault)?
    }

    /// Chores write every few seconds, so this keeps up on a quiet site too.
    pub fn are_writes_failing(&self) -> bool {
        self.shared.writer.is_failing()
    }

    pub fn write_blocking<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.shared
            .writer
            .submit(Lone::new(work))?
            .blocking_recv()
            .map_err(Error::fault)?
    }

    /// For large rows that nothing refers to yet. On MySQL it takes no write lock, and so holds no other write up.
    /// SQLite has only one writer in any case.
    pub async fn write_unlocked(
        &self,
        work: impl Fn(&mut Sql) -> QueryResult<()> + Send + 'static,
    ) -> Result<()> {
        if self.database().file().is_some() {
            return self.write(move |tx| Ok(work(tx.sql)?)).await;
        }
        self.read(move |db| Ok(db.sql.transaction(|sql| work(sql))?))
            .await
    }

    /// For the few requests that may take seconds, such as a report. They take no reader's place.
    pub async fn run_long<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_behind(&self.shared.long_work, work).await
    }

    /// As [`Self::run_long`], for what a room is waiting to see, such as a draw.
    pub async fn run_urgent<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run_behind(&self.shared.urgent_work, work).await
    }

    /// A storage that hangs takes no reader's place, so pages go on.
    pub async fn with_storage<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Storage) -> anyhow::Result<T> + Send + 'static,
    ) -> anyhow::Result<T> {
        let working = self.run_behind(&self.shared.storage_work, |store| {
            let storage = store.storage().context("POTLUCK_PICTURES_URL is not set")?;
            Ok(work(storage)?)
        });
        Ok(timeout(STORAGE_PATIENCE, working).await??)
    }

    async fn run_behind<T: Send + 'static>(
        &self,
        gate: &Gate,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        gate.run(move || work(&store)).await?
    }

    /// One short write of many. The pause after it gives other processes' writers a turn.
    pub fn write_batch<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let outcome = self.write_blocking(work)?;
        std::thread::sleep(PAUSE_BETWEEN_BATCHES);
        Ok(outcome)
    }

    pub fn note_gauges(&self) {
        METRICS.writes_failing.set(self.are_writes_failing().into());
        METRICS.note_pool("sql", self.shared.pool.state());
        if let Some(index) = self.index() {
            METRICS.note_pool("redis", index.pool_state());
        }
    }
}
