//! Files leave the storage only under this lock, and a backup holds it, so that its snapshot's pictures stay there.

use std::fs::{File, TryLockError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use diesel::RunQueryDsl;
use diesel::sql_types::Bool;

use crate::store::Sql;
use crate::store::sql::database::Database;

/// Longer than a sweep holds it.
const PATIENCE: Duration = Duration::from_mins(1);
const ASK_EVERY: Duration = Duration::from_millis(100);

/// It needs no right to write, and ends with its process.
pub struct StorageLock {
    /// On MySQL the lock is this connection's. Read through it: that keeps it alive, and fails if it is lost.
    pub sql: Sql,
    _data_folder: Option<File>,
}

impl StorageLock {
    pub fn wait_for(database: &Database) -> Result<Self> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(lock) = Self::if_free(database)? {
                return Ok(lock);
            }
            ensure!(
                Instant::now() < deadline,
                "a backup or a move of pictures is under way; try again after it"
            );
            std::thread::sleep(ASK_EVERY);
        }
    }

    pub fn if_free(database: &Database) -> Result<Option<Self>> {
        let mut sql = database.connect_reader()?;
        let Some(file) = database.file() else {
            let lock = "GET_LOCK(CONCAT('pictures:', LEFT(DATABASE(), 50)), 0) <=> 1";
            let is_locked: bool =
                diesel::select(diesel::dsl::sql::<Bool>(lock)).get_result(&mut sql)?;
            return Ok(is_locked.then_some(Self {
                sql,
                _data_folder: None,
            }));
        };
        let folder = File::open(file.with_file_name("."))?;
        match folder.try_lock() {
            Ok(()) => Ok(Some(Self {
                sql,
                _data_folder: Some(folder),
            })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}
