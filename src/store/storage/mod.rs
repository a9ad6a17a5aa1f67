//! The *storage*: a folder or a bucket that holds pictures in the database's place.

mod bucket;
mod folder;
mod lock;

use std::fmt;

use anyhow::{Context, Result, bail, ensure};
use url::Url;

use self::bucket::Bucket;
use self::folder::Folder;
pub use self::lock::StorageLock;
use crate::base::config::{Config, given};

const EXPECTED_URL: &str = "expected file:///folder or s3://bucket/prefix";

pub struct Storage {
    url: Url,
    kind: Kind,
}

enum Kind {
    Folder(Folder),
    Bucket(Box<Bucket>),
}

impl Storage {
    /// It asks nothing of the storage, so a server can start while that is down.
    pub fn of(config: &Config) -> Result<Option<Self>> {
        given(&config.pictures_url)
            .map(|url| Self::at(url, config))
            .transpose()
            .context("cannot use POTLUCK_PICTURES_URL")
    }

    fn at(url: &str, config: &Config) -> Result<Self> {
        let url = Url::parse(url).context(EXPECTED_URL)?;
        let is_plain =
            url.username().is_empty() && url.password().is_none() && url.query().is_none();
        ensure!(
            is_plain,
            "it takes no key and no options; see the AWS_ settings in --help"
        );
        let kind = match url.scheme() {
            "file" => Kind::Folder(Folder::at(url.to_file_path().ok().context(EXPECTED_URL)?)),
            "s3" => Kind::Bucket(Box::new(Bucket::at(&url, config)?)),
            _ => bail!(EXPECTED_URL),
        };
        Ok(Self { url, kind })
    }

    /// `None` if the storage answers, and has no such file.
    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let found = match &self.kind {
            Kind::Folder(folder) => folder.get(checked(name)?),
            Kind::Bucket(bucket) => bucket.get(checked(name)?),
        };
        found.with_context(|| format!("cannot read {name} from {self}"))
    }

    /// The file is whole and durable when this returns.
    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<()> {
        let written = match &self.kind {
            Kind::Folder(folder) => folder.put(checked(name)?, bytes),
            Kind::Bucket(bucket) => bucket.put(checked(name)?, bytes),
        };
        written.with_context(|| format!("cannot write {name} to {self}"))
    }

    /// A file that is not there is no error.
    pub fn delete(&self, name: &str) -> Result<()> {
        let deleted = match &self.kind {
            Kind::Folder(folder) => folder.delete(checked(name)?),
            Kind::Bucket(bucket) => bucket.delete(checked(name)?),
        };
        deleted.with_context(|| format!("cannot delete {name} from {self}"))
    }
}

/// A name may come from a backup, and must not lead out of the storage.
fn checked(name: &str) -> Result<&str> {
    let is_plain = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric());
    ensure!(
        name.split('.').all(is_plain),
        "{name:?} is no picture's name"
    );
    Ok(name)
}

impl fmt::Display for Storage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.url.fmt(f)
    }
}
