//! Web push: messages that reach a diner's phone while the site is closed.

pub mod delivery;
mod identity;
mod news;
mod pages;
mod pauses;
pub mod subscriptions;
pub mod topics;

use crate::services::feature::Feature;
use crate::services::jobs::JobKind;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "push_subscriptions",
            Erase::AtOnce(subscriptions::erase),
            Export::Fields(subscriptions::export),
        ),
        OwnedTable::personal(
            "push_topics_off",
            Erase::AtOnce(topics::erase),
            Export::Fields(topics::export),
        ),
        OwnedTable::impersonal("push_pauses"),
    ],
    jobs: &[JobKind::of::<news::PushNews>()],
    listeners: &[news::hear],
    ..Feature::EMPTY
};
