//! The SQL connections that reads share.

use std::time::Duration;

use diesel::Connection;
use diesel::connection::InstrumentationEvent;

use super::database::Database;
use super::dialect::Sql;
use crate::base::error::{Error, Result};
use crate::base::metrics::METRICS;

/// The pool is larger than the number of readers, so a wait means that the database is away.
const CONNECT_PATIENCE: Duration = Duration::from_secs(1);

pub struct ReadPool(r2d2::Pool<Manager>);

impl ReadPool {
    pub fn new(database: Database, size: u32) -> Self {
        let builder = r2d2::Pool::builder()
            .max_size(size)
            .min_idle(Some(1))
            .connection_timeout(CONNECT_PATIENCE)
            // A ping at every checkout costs more than retrying the rare dead connection.
            .test_on_check_out(false)
            .error_handler(Box::new(r2d2::NopErrorHandler));
        Self(builder.build_unchecked(Manager(database)))
    }

    pub fn state(&self) -> r2d2::State {
        self.0.state()
    }

    pub fn once<T>(&self, work: impl FnOnce(&mut Sql) -> Result<T>) -> Result<T> {
        self.checkout()?.run(work)
    }

    pub fn if_sqlite_is_idle<T>(
        &self,
        work: impl FnOnce(&mut Sql) -> Result<T>,
    ) -> Option<Result<T>> {
        Some(
            self.0
                .try_get()
                .filter(|pooled| pooled.sql.is_sqlite())?
                .run(work),
        )
    }

    /// After a restart or an idle timeout, every pooled connection may be dead.
    pub fn retrying<T>(&self, work: &mut dyn FnMut(&mut Sql) -> Result<T>) -> Result<T> {
        for _ in 0..self.0.max_size() {
            let mut pooled = self.checkout()?;
            let outcome = pooled.run(&mut *work);
            if !pooled.is_broken {
                return outcome;
            }
        }
        self.once(work)
    }

    fn checkout(&self) -> Result<r2d2::PooledConnection<Manager>> {
        self.0.get().map_err(Error::unavailable)
    }
}

struct Pooled {
    sql: Sql,
    is_broken: bool,
}

impl Pooled {
    fn run<T>(&mut self, work: impl FnOnce(&mut Sql) -> Result<T>) -> Result<T> {
        // This stands if `work` panics, which may leave a transaction open.
        self.is_broken = true;
        let outcome = work(&mut self.sql).map_err(|error| self.sql.explain(error));
        self.is_broken = matches!(outcome, Err(Error::Unavailable(_)));
        outcome
    }
}

struct Manager(Database);

impl r2d2::ManageConnection for Manager {
    type Connection = Pooled;
    type Error = Error;

    fn connect(&self) -> Result<Pooled> {
        let mut sql = self.0.connect_reader()?;
        sql.set_instrumentation(observe);
        Ok(Pooled {
            sql,
            is_broken: false,
        })
    }

    fn is_valid(&self, _: &mut Pooled) -> Result<()> {
        Ok(())
    }

    fn has_broken(&self, pooled: &mut Pooled) -> bool {
        pooled.is_broken
    }
}

fn observe(event: InstrumentationEvent<'_>) {
    match event {
        InstrumentationEvent::StartQuery { .. } => {
            METRICS.sql_statements.inc();
        }
        // The text has placeholders only, so no value reaches the log.
        InstrumentationEvent::CacheQuery { sql, .. } => tracing::trace!("prepared {sql}"),
        _ => {}
    }
}
