//! Brings a database up to date, once, however many processes start together. Migrations are append-only.

use std::fs::File;

use anyhow::{anyhow, ensure};
use diesel::backend::Backend;
use diesel::migration::MigrationSource;
use diesel_migrations::{EmbeddedMigrations, MigrationHarness, embed_migrations};

use super::dialect::{Database, Sql, each_dialect};

const SQLITE: EmbeddedMigrations = embed_migrations!("migrations/sqlite");
const MYSQL: EmbeddedMigrations = embed_migrations!("migrations/mysql");

pub fn run(database: &Database) -> anyhow::Result<()> {
    // Either lock ends with its holder, so a crash leaves none behind.
    let (mut sql, _lock) = match database {
        Database::Sqlite(file) => {
            let lock = File::create(file.with_extension("lock"))?;
            lock.lock()?;
            (database.connect_writer()?, Some(lock))
        }
        #[cfg(feature = "mysql")]
        Database::Mysql(_) => {
            use diesel::{RunQueryDsl, dsl, sql_types::Bool};
            let mut sql = database.connect_writer()?;
            let lock = dsl::sql::<Bool>("GET_LOCK(CONCAT('potluck:', LEFT(DATABASE(), 50)), 600) <=> 1");
            ensure!(
                diesel::select(lock).get_result::<bool>(&mut sql)?,
                "another Potluck is still migrating it"
            );
            (sql, None)
        }
    };
    let source = if Sql::is_sqlite(&sql) { SQLITE } else { MYSQL };
    each_dialect!(&mut sql, |connection| migrate(connection, source))
}

fn migrate<DB: Backend>(
    connection: &mut impl MigrationHarness<DB>,
    source: EmbeddedMigrations,
) -> anyhow::Result<()> {
    let known = MigrationSource::<DB>::migrations(&source).map_err(|error| anyhow!(error))?;
    for version in connection.applied_migrations().map_err(|error| anyhow!(error))? {
        ensure!(
            known.iter().any(|migration| migration.name().version() == version),
            "it was written by a newer Potluck (format {version}); upgrade, or restore a backup"
        );
    }
    connection.run_pending_migrations(source).map_err(|error| anyhow!(error))?;
    Ok(())
}
