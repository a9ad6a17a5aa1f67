//! Where SQLite and MySQL differ: connecting, locking, and the few statements that diesel can't share.

use std::fmt;
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use diesel::connection::{AnsiTransactionManager, SimpleConnection, TransactionManager};
use diesel::dsl::sql;
use diesel::prelude::*;
use diesel::sql_types::BigInt;

use crate::base::config::{Config, given};

/// How long a writer waits for another process's transaction.
const LOCK_PATIENCE: Duration = Duration::from_secs(15);

#[derive(diesel::MultiConnection)]
pub enum Sql {
    Sqlite(SqliteConnection),
    #[cfg(feature = "mysql")]
    Mysql(MysqlConnection),
}

pub type Backend = <Sql as Connection>::Backend;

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

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    #[cfg(feature = "mysql")]
    Mysql(url::Url),
}

impl Database {
    /// Picks by scheme. The derived `establish` would make a SQLite file out of a mistyped URL.
    pub fn of(config: &Config) -> anyhow::Result<Self> {
        let Some(url) = given(&config.database_url) else {
            create_data_dir(config)?;
            return Ok(Self::Sqlite(config.data_dir.join("potluck.db")));
        };
        match url.split_once("://") {
            #[cfg(feature = "mysql")]
            Some(("mysql" | "mariadb", rest)) => {
                Ok(Self::Mysql(format!("mysql://{rest}").parse().context("DATABASE_URL is not a URL")?))
            }
            #[cfg(not(feature = "mysql"))]
            Some(("mysql" | "mariadb", _)) => {
                bail!("DATABASE_URL needs a Potluck built with `--features mysql`")
            }
            _ => bail!("DATABASE_URL must start with mysql://; leave it unset for SQLite"),
        }
    }

    pub fn connect(&self) -> anyhow::Result<Sql> {
        let (mut sql, set_up) = match self {
            Self::Sqlite(file) => (
                Sql::Sqlite(SqliteConnection::establish(&file.to_string_lossy())?),
                "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                 PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = FAST"
                    .to_owned(),
            ),
            #[cfg(feature = "mysql")]
            Self::Mysql(url) => (
                Sql::Mysql(MysqlConnection::establish(url.as_str())?),
                format!(
                    "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;
                     SET SESSION sql_mode = 'STRICT_ALL_TABLES', innodb_lock_wait_timeout = {}",
                    LOCK_PATIENCE.as_secs()
                ),
            ),
        };
        sql.batch_execute(&set_up)?;
        Ok(sql)
    }

    pub fn connect_writer(&self) -> anyhow::Result<Sql> {
        let mut sql = self.connect()?;
        if sql.is_sqlite() {
            // SQLite's own waiting backs off to 100 ms and would miss the gaps between an import's batches.
            sql.batch_execute(
                "PRAGMA busy_timeout = 1; PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8000",
            )?;
        }
        Ok(sql)
    }
}

/// Names the database without its password.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => write!(f, "the database {}", file.display()),
            #[cfg(feature = "mysql")]
            Self::Mysql(url) => {
                write!(f, "the database at {}", &url[url::Position::BeforeHost..url::Position::AfterPath])
            }
        }
    }
}

/// The folder holds password hashes and sealed secrets, so only its owner may look inside.
pub fn create_data_dir(config: &Config) -> anyhow::Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(&config.data_dir);
    created.with_context(|| format!("cannot create the data folder {}", config.data_dir.display()))
}

impl Sql {
    pub fn is_sqlite(&self) -> bool {
        matches!(self, Self::Sqlite(_))
    }

    pub fn is_alive(&mut self) -> bool {
        self.batch_execute("SELECT 1").is_ok()
    }

    /// Begins a transaction that holds the site's one write lock before it has read anything.
    pub fn begin_writing(&mut self) -> QueryResult<()> {
        match self {
            Self::Sqlite(connection) => {
                let deadline = Instant::now() + LOCK_PATIENCE;
                loop {
                    match AnsiTransactionManager::begin_transaction_sql(connection, "BEGIN IMMEDIATE") {
                        Err(busy) if busy.to_string().contains("locked") && Instant::now() < deadline => {}
                        outcome => return outcome,
                    }
                }
            }
            #[cfg(feature = "mysql")]
            Self::Mysql(connection) => {
                AnsiTransactionManager::begin_transaction(connection)?;
                connection.batch_execute("SELECT id FROM write_lock WHERE id = 1 FOR UPDATE")
            }
        }
    }

    pub fn commit(&mut self) -> QueryResult<()> {
        each_dialect!(self, |connection| AnsiTransactionManager::commit_transaction(connection))
    }

    /// Forgets the savepoint `job`. MySQL does that by itself when the name is next used.
    pub fn release_savepoint(&mut self) -> QueryResult<()> {
        if self.is_sqlite() { self.batch_execute("RELEASE job") } else { Ok(()) }
    }

    pub fn columns_of(&mut self, table: &str) -> QueryResult<Vec<String>> {
        #[derive(QueryableByName)]
        struct Column {
            #[diesel(sql_type = diesel::sql_types::Text)]
            name: String,
        }
        let query = if self.is_sqlite() {
            "SELECT name FROM pragma_table_info(?)"
        } else {
            "SELECT CAST(column_name AS CHAR) AS name FROM information_schema.columns
             WHERE table_schema = DATABASE() AND table_name = ? ORDER BY ordinal_position"
        };
        let columns =
            diesel::sql_query(query).bind::<diesel::sql_types::Text, _>(table).load::<Column>(self)?;
        Ok(columns.into_iter().map(|column| column.name).collect())
    }

    pub fn last_insert_id(&mut self) -> QueryResult<i64> {
        let id = if self.is_sqlite() { "last_insert_rowid()" } else { "CAST(LAST_INSERT_ID() AS SIGNED)" };
        diesel::select(sql::<BigInt>(id)).get_result(self)
    }
}
