//! What a feature has. `site/features.rs` lists them all, and the rest of the site works from that list.

use actix_web::web::ServiceConfig;

use super::jobs::{Chore, JobKind};
use super::resumable::Resumable;
use super::tables::{Erase, OwnedTable};
use crate::store::index::sets::Family;
use crate::store::{Epilogue, Extensions, Hooks, Listener, Prelude};

pub struct Feature {
    pub routes: fn(&mut ServiceConfig),
    /// These give no page, and are spared the cost of finding out who is asking.
    pub bare_routes: fn(&mut ServiceConfig),
    pub tables: &'static [OwnedTable],
    pub sets: &'static [&'static Family],
    pub jobs: &'static [JobKind],
    pub chores: &'static [Chore],
    pub before_each_write: Option<Prelude>,
    pub listeners: &'static [Listener],
    pub after_each_write: Option<Epilogue>,
    pub resumable: &'static [Resumable],
}

impl Feature {
    pub const EMPTY: Self = Self {
        routes: |_| (),
        bare_routes: |_| (),
        tables: &[],
        sets: &[],
        jobs: &[],
        chores: &[],
        before_each_write: None,
        listeners: &[],
        after_each_write: None,
        resumable: &[],
    };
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
        let hooks = Hooks {
            preludes: self
                .iter()
                .filter_map(|feature| feature.before_each_write)
                .collect(),
            listeners: self
                .iter()
                .flat_map(|feature| feature.listeners)
                .copied()
                .collect(),
            epilogues: self
                .iter()
                .filter_map(|feature| feature.after_each_write)
                .collect(),
        };
        Extensions {
            hooks,
            families: self.families().collect(),
        }
    }

    pub fn erasures(self) -> impl Iterator<Item = Erase> {
        self.tables()
            .filter_map(|table| table.personal)
            .map(|(erase, _)| erase)
    }
}
