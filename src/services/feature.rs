//! What a feature has. `site/features.rs` lists them all, and the rest of the site works from that list.

use actix_web::web::ServiceConfig;
use serde_json::Value;

use super::intents::Resumable;
use super::jobs::{Chore, JobKind};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::store::index::sets::Family;
use crate::store::{Extensions, Prelude, Reader, Tx};

pub struct Feature {
    pub routes: fn(&mut ServiceConfig),
    /// These give no page, and are spared the cost of finding out who is asking.
    pub bare_routes: fn(&mut ServiceConfig),
    pub tables: &'static [OwnedTable],
    pub sets: &'static [&'static Family],
    pub jobs: &'static [JobKind],
    pub chores: &'static [Chore],
    pub before_each_write: Option<Prelude>,
    pub on_visibility_change: Option<VisibilityChange>,
    pub resumable: &'static [Resumable],
}

/// Runs in the write that hides a diner, or shows a hidden one.
pub type VisibilityChange = fn(&mut Tx, DinerId, is_visible: bool) -> Result<()>;

impl Feature {
    pub const EMPTY: Self = Self {
        routes: |_| (),
        bare_routes: |_| (),
        tables: &[],
        sets: &[],
        jobs: &[],
        chores: &[],
        before_each_write: None,
        on_visibility_change: None,
        resumable: &[],
    };
}

pub struct OwnedTable {
    pub name: &'static str,
    /// A backup then reads only a few at a time.
    pub has_large_rows: bool,
    /// A test fails if a table that refers to diners has none.
    pub personal: Option<(Erase, Export)>,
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

/// Every feature of the site.
#[derive(Clone, Copy)]
pub struct Features(pub &'static [&'static Feature]);

impl Features {
    pub fn iter(self) -> impl Iterator<Item = &'static Feature> {
        self.0.iter().copied()
    }

    pub fn tables(self) -> impl Iterator<Item = &'static OwnedTable> {
        self.iter().flat_map(|feature| feature.tables)
    }

    pub fn families(self) -> impl Iterator<Item = &'static Family> {
        self.iter().flat_map(|feature| feature.sets).copied()
    }

    pub fn store_extensions(self) -> Extensions {
        Extensions {
            preludes: self
                .iter()
                .filter_map(|feature| feature.before_each_write)
                .collect(),
            families: self.families().collect(),
        }
    }

    pub fn erasures(self) -> impl Iterator<Item = Erase> {
        self.tables()
            .filter_map(|table| table.personal)
            .map(|(erase, _)| erase)
    }
}
