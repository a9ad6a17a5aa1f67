//! Which database a site has, and connecting to it.

use std::fmt;
use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, bail};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use url::Url;

use super::dialect::Sql;
#[cfg(feature = "mysql")]
use super::mysql;
use crate::base::config::{Config, given};

#[derive(Clone)]
pub enum Database {
    Sqlite(PathBuf),
    #[cfg(feature = "mysql")]
    Mysql(mysql::Address),
}

impl Database {
    /// Picks by scheme. The derived `establish` would make a SQLite file out of a mistyped URL.
    pub fn of(config: &Config) -> anyhow::Result<Self> {
        let Some(url) = given(&config.database_url) else {
            return Ok(Self::Sqlite(config.data_dir.join("potluck.db")));
        };
        match url.split_once("://") {
            #[cfg(feature = "mysql")]
            Some(("mysql" | "mariadb", rest)) => {
                let address = mysql::Address::parse(rest, given(&config.database_password))
                    .context("cannot use DATABASE_URL")?;
                for name in &address.ignored_options {
                    tracing::warn!("DATABASE_URL's option {name:?} is ignored");
                }
                Ok(Self::Mysql(address))
            }
            #[cfg(not(feature = "mysql"))]
            Some(("mysql" | "mariadb", _)) => {
                bail!("DATABASE_URL needs a Potluck built with `--features mysql`")
            }
            _ => bail!("DATABASE_URL must start with mysql://; leave it unset for SQLite"),
        }
    }

    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Sqlite(file) => Some(file),
            #[cfg(feature = "mysql")]
            Self::Mysql(_) => None,
        }
    }

    /// Only SQLite's is made by Potluck.
    pub fn exists(&self) -> bool {
        self.file().is_none_or(Path::exists)
    }

    /// Changes nothing, so it also serves a database that is read-only.
    pub fn connect_reader(&self) -> anyhow::Result<Sql> {
        match self {
            Self::Sqlite(file) => {
                let mut uri = Url::from_file_path(path::absolute(file)?)
                    .ok()
                    .context("its path is no URI")?;
                uri.set_query(Some(if is_sealed(file) {
                    "immutable=1"
                } else {
                    "mode=ro"
                }));
                let mut sql = Sql::Sqlite(SqliteConnection::establish(uri.as_str())?);
                sql.batch_execute("PRAGMA busy_timeout = 5000")?;
                Ok(sql)
            }
            #[cfg(feature = "mysql")]
            Self::Mysql(address) => mysql::connect(address, mysql::READERS_SILENCE),
        }
    }

    pub fn connect_writer(&self) -> anyhow::Result<Sql> {
        match self {
            Self::Sqlite(file) => {
                let mut sql = Sql::Sqlite(SqliteConnection::establish(&file.to_string_lossy())?);
                // `secure_delete = FAST` would leave most of a deleted picture in the file.
                sql.batch_execute(
                    "PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
                     PRAGMA foreign_keys = ON; PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = ON;
                     PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8000",
                )?;
                // SQLite's own waiting backs off to 100 ms and would miss the gaps between an import's batches.
                sql.batch_execute("PRAGMA busy_timeout = 1")?;
                Ok(sql)
            }
            #[cfg(feature = "mysql")]
            Self::Mysql(address) => mysql::connect(address, mysql::WRITERS_SILENCE),
        }
    }
}

/// Names the database without its password.
impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sqlite(file) => write!(f, "the database {}", file.display()),
            #[cfg(feature = "mysql")]
            Self::Mysql(mysql::Address { url, .. }) => {
                write!(
                    f,
                    "the database at {}",
                    &url[url::Position::BeforeHost..url::Position::AfterPath]
                )
            }
        }
    }
}

/// Whether the file has no write-ahead log and can't be given one, as on a read-only snapshot.
/// SQLite reads such a file only if it is told that nothing will change it.
fn is_sealed(file: &Path) -> bool {
    let is_folder_writable = || {
        file.parent()
            .is_some_and(|folder| tempfile::tempfile_in(folder).is_ok())
    };
    !file.with_extension("db-wal").exists() && !is_folder_writable()
}

/// For password hashes, sealed secrets and friends' photos: only its owner may look inside.
pub fn create_data_dir(folder: &Path) -> anyhow::Result<()> {
    let created = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    created.with_context(|| format!("cannot create the data folder {}", folder.display()))
}
