//! Clearing deleted data out of the database's files.

use anyhow::Result;
use diesel::connection::SimpleConnection;

use super::database::Database;
use super::dialect::Sql;
use super::migrations::Migrator;

/// SQLite overwrites what is deleted, but only in its write-ahead log, which also keeps the page as it was.
/// This brings the main file up to date and empties the log. While a long read is under way, it does what it can.
pub fn empty_log(database: &Database) -> Result<()> {
    let has_log = database
        .file()
        .and_then(|file| file.with_extension("db-wal").metadata().ok())
        .is_some_and(|log| log.len() > 0);
    if has_log {
        checkpoint(&mut database.connect_writer()?)?;
    }
    Ok(())
}

/// Gives the room of what was deleted back to the file system. On SQLite, writes wait for it.
pub fn compact(database: &Database) -> Result<()> {
    let mut migrator = Migrator::lock(database)?;
    let sql = &mut migrator.sql;
    if sql.is_sqlite() {
        sql.batch_execute("VACUUM")?;
        checkpoint(sql)?;
    } else {
        // Unlike OPTIMIZE TABLE, this reports a failure as an error.
        sql.batch_execute("ALTER TABLE picture_files FORCE; ALTER TABLE pictures FORCE")?;
    }
    Ok(())
}

fn checkpoint(sql: &mut Sql) -> diesel::QueryResult<()> {
    // The first does most of the work, and holds up no writer.
    sql.batch_execute(
        "PRAGMA busy_timeout = 20; PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)",
    )
}
