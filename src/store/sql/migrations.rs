//! Brings a database up to date, once, however many processes start together.
//!
//! Migrations are append-only, and the number of the last one applied is the schema's version. MySQL commits
//! at each change of a table, so a migration there either changes only rows, or is safe to run again.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use diesel::backend::Backend;
use diesel::connection::SimpleConnection;
use diesel::migration::MigrationSource;
use diesel::prelude::*;
use diesel::sql_types::Text;
use diesel::sqlite::Sqlite;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::catalogue;
use super::database::{Database, create_data_dir};
use super::dialect::{Sql, each_dialect};

const SQLITE: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const MYSQL: EmbeddedMigrations = embed_migrations!("migrations/mysql");

diesel::table! {
    __diesel_schema_migrations (version) {
        version -> Text,
    }
}

pub fn newest_version() -> u32 {
    MigrationSource::<Sqlite>::migrations(&SQLITE).map_or(0, |all| all.len() as u32)
}

/// 0 for a database that Potluck has not set up. It writes nothing.
pub fn version(sql: &mut Sql) -> Result<u32> {
    if !catalogue::table_names(sql)?
        .iter()
        .any(|name| name == catalogue::MIGRATIONS)
    {
        return Ok(0);
    }
    let newest = __diesel_schema_migrations::table
        .select(diesel::dsl::max(__diesel_schema_migrations::version));
    let version = newest
        .first::<Option<String>>(sql)?
        .map_or(Ok(0), |text| text.parse())?;
    ensure!(
        version <= newest_version(),
        "it was written by a newer Potluck (format {version}); upgrade, or restore a backup"
    );
    Ok(version)
}

/// Writes nothing if no migration is due. Gives where it kept a copy of an older SQLite file.
pub fn run(database: &Database) -> Result<Option<PathBuf>> {
    if database.exists() && version(&mut database.connect_reader()?)? == newest_version() {
        return Ok(None);
    }
    let mut migrator = Migrator::lock(database)?;
    let found = version(&mut migrator.sql)?;
    let copy = match database.file() {
        Some(file) if (1..newest_version()).contains(&found) => {
            Some(keep_copy(&mut migrator.sql, file, found)?)
        }
        _ => None,
    };
    migrator.migrate_to(newest_version())?;
    Ok(copy)
}

/// The copy appears only once it is whole.
fn keep_copy(sql: &mut Sql, file: &Path, version: u32) -> Result<PathBuf> {
    let copy = file.with_extension(format!("format-{version}.db"));
    let unfinished = tempfile::NamedTempFile::new_in(file.with_file_name("."))?;
    let vacuum =
        diesel::sql_query("VACUUM INTO ?").bind::<Text, _>(unfinished.path().to_string_lossy());
    vacuum
        .execute(sql)
        .map_err(|error| anyhow!("cannot keep a copy at {}: {error}", copy.display()))?;
    unfinished.as_file().sync_all()?;
    unfinished.persist(&copy)?;
    Ok(copy)
}

/// The one connection that may change the schema. Its lock ends with it, so a crash leaves none behind.
pub struct Migrator {
    pub sql: Sql,
    _lock_file: Option<File>,
}

impl Migrator {
    pub fn lock(database: &Database) -> Result<Self> {
        match database {
            Database::Sqlite(file) => {
                create_data_dir(&file.with_file_name(""))?;
                let lock_file = File::create(file.with_extension("lock"))?;
                lock_file.lock()?;
                let mut sql = database.connect_writer()?;
                sql.batch_execute("PRAGMA busy_timeout = 15000")?;
                Ok(Self {
                    sql,
                    _lock_file: Some(lock_file),
                })
            }
            #[cfg(feature = "mysql")]
            Database::Mysql(address) => {
                // It never takes the write lock, and a restore may pause over a large row.
                let mut sql = super::mysql::connect(address, super::mysql::READERS_SILENCE)?;
                let lock = "GET_LOCK(CONCAT('potluck:', LEFT(DATABASE(), 50)), 600) <=> 1";
                let is_locked = diesel::select(diesel::dsl::sql::<diesel::sql_types::Bool>(lock));
                ensure!(
                    is_locked.get_result::<bool>(&mut sql)?,
                    "another Potluck is still migrating it"
                );
                Ok(Self {
                    sql,
                    _lock_file: None,
                })
            }
        }
    }

    pub fn migrate_to(&mut self, goal: u32) -> Result<()> {
        let due = goal.saturating_sub(version(&mut self.sql)?);
        let source = if self.sql.is_sqlite() { SQLITE } else { MYSQL };
        each_dialect!(&mut self.sql, |connection| run_next(
            connection, source, due
        ))
    }
}

fn run_next<DB: Backend>(
    connection: &mut impl MigrationHarness<DB>,
    source: EmbeddedMigrations,
    count: u32,
) -> Result<()> {
    let pending = connection
        .pending_migrations(source)
        .map_err(|error| anyhow!(error))?;
    for migration in pending.iter().take(count as usize) {
        connection
            .run_migration(migration)
            .map_err(|error| anyhow!("migration {} failed: {error}", migration.name()))?;
    }
    Ok(())
}
