//! Who follows whom, who may not, and the six lists.

pub mod approval;
pub mod blocks;
pub mod bulk;
pub mod changes;
mod export;
pub mod graph;
pub mod growth;
mod handover;
pub mod known_fans;
pub mod lists;
pub mod pages;
mod parting;
pub mod queries;
pub mod refusal;
pub mod request;
pub mod rows;
mod rules;
pub mod waiting;

use crate::services::feature::Feature;
use crate::services::jobs::JobKind;
use crate::services::tables::{Erase, Export, OwnedTable};
use crate::store::index::sets::Family;
use crate::store::index::sets::family::{Filter, GONE, Hidden, Owner};
use crate::store::sql::conditions::ColumnName;
use crate::store::sql::schema::follows;

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "follows",
            Erase::InBatches(graph::erase_some),
            Export::Lists(&[("following", export::following), ("fans", export::fans)]),
        ),
        OwnedTable::personal(
            "blocks",
            Erase::AtOnce(blocks::erase),
            Export::Fields(blocks::export),
        ),
        OwnedTable::personal(
            "fan_requests",
            Erase::AtOnce(waiting::erase),
            Export::Lists(&[
                ("asked_to_follow", waiting::export_made),
                ("asked_by", waiting::export_received),
            ]),
        ),
    ],
    sets: &[&FOLLOWING, &FANS],
    jobs: &[JobKind::of::<approval::DecideAll>()],
    listeners: &[handover::hear],
    resumable: &[pages::FOLLOW],
    ..Feature::EMPTY
};

/// Whom each diner follows: at most 10,000. Hiding someone with a million fans must not touch a million sets.
pub static FOLLOWING: Family = Family {
    name: "follow",
    table: "follows",
    member: ColumnName::of(follows::follow_diner_id),
    filter: Filter::equals(ColumnName::of(follows::is_valid), 1),
    owner: Some(Owner {
        column: ColumnName::of(follows::diner_id),
        since: ColumnName::of(follows::updated_at),
        archive: None,
    }),
    hidden: Hidden::Subtracted(&GONE),
};

pub static FANS: Family = Family {
    name: "fans",
    table: "follows",
    member: ColumnName::of(follows::diner_id),
    filter: Filter::equals(ColumnName::of(follows::is_valid), 1),
    owner: Some(Owner {
        column: ColumnName::of(follows::follow_diner_id),
        since: ColumnName::of(follows::updated_at),
        archive: None,
    }),
    hidden: Hidden::TakenOut,
};
