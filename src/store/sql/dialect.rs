//! Where SQLite and MySQL differ: locking, and the few statements that diesel can't share.

use std::time::{Duration, Instant};

use diesel::connection::{AnsiTransactionManager, SimpleConnection, TransactionManager};
use diesel::dsl::{AsSelect, sql};
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use crate::base::error::Error;

/// How long a writer waits for another process's transaction.
pub(super) const LOCK_PATIENCE: Duration = Duration::from_secs(15);

#[derive(diesel::MultiConnection)]
pub enum Sql {
    Sqlite(SqliteConnection),
    #[cfg(feature = "mysql")]
    Mysql(MysqlConnection),
}

pub type Backend = <Sql as Connection>::Backend;

/// `T::as_select()`, for a `T` that embeds a joined table's row. Left to infer the back end, rustc takes seconds over each.
pub fn columns_of<T: Selectable<Backend>>() -> AsSelect<T, Backend> {
    T::as_select()
}

/// Compiles one body for each back end, for what `MultiConnection` lacks, such as batch inserts.
/// The busiest reads use it too: `MultiConnection` spells a query out again at each of diesel's passes over it.
macro_rules! each_dialect {
    ($sql:expr, |$connection:ident| $body:expr) => {
        match &mut *$sql {
            $crate::store::Sql::Sqlite($connection) => $body,
            #[cfg(feature = "mysql")]
            $crate::store::Sql::Mysql($connection) => $body,
        }
    };
}
pub(crate) use each_dialect;

/// Stores a list of rows in one statement. For an empty list, diesel would still send MySQL one that does nothing.
macro_rules! store_rows {
    ($sql:expr, $insert:expr, $rows:expr) => {{
        let rows = $rows;
        if rows.is_empty() {
            Ok(0)
        } else {
            $crate::store::sql::dialect::each_dialect!($sql, |sql| $insert
                .values(rows)
                .execute(sql))
        }
    }};
}
pub(crate) use store_rows;

impl Sql {
    pub fn is_sqlite(&self) -> bool {
        matches!(self, Self::Sqlite(_))
    }

    /// Joins a table by this index to each row of those before it, whatever the planner would prefer.
    pub fn forced_join(&self, table: &str, index: &str) -> String {
        let join = if self.is_sqlite() {
            "CROSS JOIN"
        } else {
            "STRAIGHT_JOIN"
        };
        format!("{join} {}", self.by_index(table, index))
    }

    /// A table that is to be read by this index, whatever the planner would prefer.
    pub fn by_index(&self, table: &str, index: &str) -> String {
        if self.is_sqlite() {
            format!("{table} INDEXED BY {index}")
        } else {
            format!("{table} FORCE INDEX ({index})")
        }
    }

    /// Ends an `INSERT`, so that a row whose key is there already adds to that row's column.
    pub fn or_add_to(&self, column: &str) -> String {
        if self.is_sqlite() {
            format!("ON CONFLICT DO UPDATE SET {column} = {column} + excluded.{column}")
        } else {
            format!("ON DUPLICATE KEY UPDATE {column} = {column} + VALUES({column})")
        }
    }

    /// A fault on a connection that is lost is the database being away. Any other is a fault of ours.
    pub fn explain(&mut self, error: Error) -> Error {
        match error {
            Error::Fault(cause) if self.batch_execute("SELECT 1").is_err() => {
                Error::unavailable(cause)
            }
            other => other,
        }
    }

    /// Begins a transaction that holds the site's one write lock before it has read anything.
    pub fn begin_writing(&mut self) -> QueryResult<()> {
        match self {
            Self::Sqlite(connection) => {
                let deadline = Instant::now() + LOCK_PATIENCE;
                loop {
                    match AnsiTransactionManager::begin_transaction_sql(
                        connection,
                        "BEGIN IMMEDIATE",
                    ) {
                        Err(busy)
                            if busy.to_string().contains("locked") && Instant::now() < deadline => {
                        }
                        outcome => return outcome,
                    }
                }
            }
            #[cfg(feature = "mysql")]
            Self::Mysql(connection) => {
                // Diesel spends three round trips on any SQL that is not prepared, so the two go together.
                AnsiTransactionManager::begin_transaction_sql(
                    connection,
                    "BEGIN; SELECT id FROM write_lock WHERE id = 1 FOR UPDATE",
                )
            }
        }
    }

    pub fn commit(&mut self) -> QueryResult<()> {
        each_dialect!(self, |connection| {
            AnsiTransactionManager::commit_transaction(connection)
        })
    }

    /// MySQL forgets a savepoint by itself when its name is next used.
    pub fn release_savepoint(&mut self, name: &str) -> QueryResult<()> {
        if self.is_sqlite() {
            self.batch_execute(&format!("RELEASE {name}"))
        } else {
            Ok(())
        }
    }

    pub fn last_insert_id(&mut self) -> QueryResult<i64> {
        let id = if self.is_sqlite() {
            "last_insert_rowid()"
        } else {
            "CAST(LAST_INSERT_ID() AS SIGNED)"
        };
        diesel::select(sql::<BigInt>(id)).get_result(self)
    }
}
