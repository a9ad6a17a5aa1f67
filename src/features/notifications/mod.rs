//! What has happened to a diner since they last looked.

pub mod event;
pub mod inbox;

pub use self::event::Event;

use crate::services::feature::{Erase, Export, Feature, OwnedTable};

pub static FEATURE: Feature = Feature {
    tables: &[
        OwnedTable::personal(
            "notifications",
            Erase::InBatches(inbox::erase_some),
            Export::Fields(inbox::export),
        ),
        // The download says of each notification whether it was read.
        OwnedTable::personal(
            "notification_marks",
            Erase::AtOnce(inbox::erase_mark),
            Export::Nothing,
        ),
    ],
    ..Feature::EMPTY
};
