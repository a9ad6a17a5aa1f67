//! What a feature says of each of its tables.

use serde_json::Value;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::store::{Reader, Tx};

pub struct OwnedTable {
    pub name: &'static str,
    /// A backup then reads only a few at a time.
    pub has_large_rows: bool,
    /// A test fails if a table that refers to diners has none.
    pub personal: Option<(Erase, Export)>,
}

impl OwnedTable {
    /// For a table that refers to no diner.
    pub const fn impersonal(name: &'static str) -> Self {
        Self {
            name,
            has_large_rows: false,
            personal: None,
        }
    }

    pub const fn personal(name: &'static str, erase: Erase, export: Export) -> Self {
        Self {
            name,
            has_large_rows: false,
            personal: Some((erase, export)),
        }
    }

    pub const fn with_large_rows(self) -> Self {
        Self {
            has_large_rows: true,
            ..self
        }
    }
}

/// What becomes of a diner's rows when they delete their account.
#[derive(Clone, Copy)]
pub enum Erase {
    AtOnce(fn(&mut Tx, DinerId) -> Result<()>),
    /// For rows that may be many. A job calls it until it says that it found none.
    InBatches(fn(&mut Tx, DinerId) -> Result<bool>),
    /// The rows stay, with the diner's bare id. Say why.
    Never,
}

/// What "Download my data" has of a diner's rows.
#[derive(Clone, Copy)]
pub enum Export {
    /// For rows that are always few.
    Fields(ReadFields),
    /// For rows that may be many: each list's name, and how it is read.
    Lists(&'static [(&'static str, ReadBatch)]),
    /// Say why.
    Nothing,
}

/// Gives a JSON object, whose fields go into the download.
pub type ReadFields = fn(&mut Reader, DinerId) -> Result<Value>;

/// Gives the next few items after a key, each with its own key. None at all end the list.
pub type ReadBatch = fn(&mut Reader, DinerId, Option<Key>) -> Result<Vec<(Key, Value)>>;
