//! People you may know. `docs/suggestions.md` has the method and its measured quality.

pub mod cache;
pub mod dismissals;
pub mod nearby;
pub mod offers;
pub mod origin;
pub mod pages;
pub mod reasons;

mod candidates;
mod fillers;
mod ranking;
mod sampling;

use crate::services::feature::Feature;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[OwnedTable::personal(
        "dismissals",
        Erase::AtOnce(dismissals::erase),
        Export::Fields(dismissals::export),
    )],
    ..Feature::EMPTY
};
