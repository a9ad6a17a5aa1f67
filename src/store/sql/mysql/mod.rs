//! Connecting to MySQL and MariaDB.

mod address;
pub mod watchdog;

use std::time::Duration;

use anyhow::{Result, ensure};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::Text;

pub use self::address::Address;
use super::dialect::{LOCK_PATIENCE, Sql};

/// The server ends a writer that has been silent for this long, and so frees the lock of one that lost power.
pub const WRITERS_SILENCE: Duration = Duration::from_secs(15);
/// Longer than the pool keeps an idle connection.
pub const READERS_SILENCE: Duration = Duration::from_mins(15);

pub fn connect(address: &Address, longest_silence: Duration) -> Result<Sql> {
    let mut connection = MysqlConnection::establish(address.url.as_str())?;
    ensure!(
        !address.needs_tls || is_encrypted(&mut connection)?,
        "DATABASE_URL asks for TLS, and the server offers none"
    );
    let (lock, silence) = (LOCK_PATIENCE.as_secs(), longest_silence.as_secs());
    connection.batch_execute(&format!(
        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ;
         SET SESSION sql_mode = 'STRICT_ALL_TABLES', autocommit = 1, innodb_lock_wait_timeout = {lock},
             wait_timeout = {silence}, net_read_timeout = {silence}, net_write_timeout = {silence}"
    ))?;
    Ok(Sql::Mysql(connection))
}

fn is_encrypted(connection: &mut MysqlConnection) -> QueryResult<bool> {
    #[derive(QueryableByName)]
    struct Status {
        #[diesel(sql_type = Text, column_name = "Value")]
        cipher: String,
    }
    let status: Status =
        diesel::sql_query("SHOW SESSION STATUS LIKE 'Ssl_cipher'").get_result(connection)?;
    Ok(!status.cipher.is_empty())
}
