//! A storage on the file system.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::store::sql::database::create_data_dir;

pub struct Folder(PathBuf);

impl Folder {
    /// The folder is made only here. If it goes missing later, it is down, and is not made again on the wrong disk.
    pub fn at(path: PathBuf) -> Self {
        if let Err(error) = create_data_dir(&path) {
            tracing::warn!("{error:#}");
        }
        Self(path)
    }

    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        self.if_present(fs::read(self.0.join(name)))
    }

    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let mut file = NamedTempFile::new_in(&self.0)?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(self.0.join(name))?;
        Ok(File::open(&self.0)?.sync_all()?)
    }

    pub fn delete(&self, name: &str) -> Result<()> {
        self.if_present(fs::remove_file(self.0.join(name)))
            .map(drop)
    }

    fn if_present<T>(&self, outcome: io::Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if error.kind() == ErrorKind::NotFound && self.0.is_dir() => Ok(None),
            outcome => Ok(Some(outcome?)),
        }
    }
}
