//! What has happened to a diner since they last looked.

mod ageing;
pub mod inbox;
mod listener;
pub mod news;
pub mod stale_news;
pub mod standing;

use std::time::Duration;

pub use self::news::News;
use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    tables: &[
        OwnedTable::personal(
            "notifications",
            Erase::InBatches(inbox::erase_some),
            Export::Lists(&[("notifications", inbox::export)]),
        ),
        // The download says of each notification whether it was read.
        OwnedTable::personal(
            "notification_marks",
            Erase::AtOnce(inbox::erase_mark),
            Export::Nothing,
        ),
    ],
    jobs: &[
        JobKind::of::<stale_news::ClearOpenings>(),
        JobKind::of::<stale_news::ClearAnnouncement>(),
    ],
    chores: &[Chore {
        name: "pruning notifications",
        every: Duration::from_hours(24),
        run: |context| ageing::prune(&context.store),
    }],
    listeners: &[listener::hear],
    ..Feature::EMPTY
};
