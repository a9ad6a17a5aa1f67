//! The events that other programs are told of, and the webhooks that bring them. `docs/api.md` has the rules.

pub mod body;
mod courier;
mod delivery;
mod health;
mod keeping;
mod kind;
pub mod log;
mod pages;
mod recording;
mod signature;
pub mod webhook;

use std::time::Duration;

use crate::services::feature::Feature;
use crate::services::jobs::Chore;
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        // An erasure's own event stays, and `recording.rs` erases the diner's others as it adds that one.
        // An event has only ids, of things that the download has in full.
        OwnedTable::personal("events", Erase::Never, Export::Nothing),
        // It is the site's, and waits for another admin to adopt it.
        OwnedTable::personal("webhooks", Erase::Never, Export::Nothing),
        OwnedTable::impersonal("webhook_deliveries"),
    ],
    chores: &[
        Chore {
            name: webhook::DISPATCHING,
            every: Duration::from_secs(1),
            run: courier::dispatch,
        },
        Chore {
            name: "pruning events",
            every: pruning::EVERY,
            run: |context| {
                pruning::until_done(&context.store, |tx| {
                    Ok(log::prune(tx)? + delivery::prune_tests(tx)?)
                })
            },
        },
    ],
    after_each_write: Some(recording::record),
    ..Feature::EMPTY
};
