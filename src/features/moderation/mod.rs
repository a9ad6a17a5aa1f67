//! Diners' reports, and what admins remove.

pub mod pages;
pub mod removals;
pub mod reports;

use crate::services::feature::Feature;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "reports",
            Erase::AtOnce(reports::erase),
            Export::Fields(reports::export),
        ),
        OwnedTable::personal(
            "removals",
            Erase::AtOnce(removals::erase),
            Export::Fields(removals::export),
        ),
    ],
    listeners: &[reports::hear],
    ..Feature::EMPTY
};
