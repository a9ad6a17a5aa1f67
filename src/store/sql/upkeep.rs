//! Clearing deleted data out of the database's files.

use anyhow::Result;
use diesel::connection::SimpleConnection;

use super::dialect::{Database, Sql};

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

fn checkpoint(sql: &mut Sql) -> diesel::QueryResult<()> {
    // The first does most of the work, and holds up no writer.
    sql.batch_execute(
        "PRAGMA busy_timeout = 20; PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)",
    )
}
