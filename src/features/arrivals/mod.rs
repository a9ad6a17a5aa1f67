//! How members came to join: by which place and link, and who brought them.

pub mod arrival;
pub mod friends;
pub mod links;
mod pages;

use crate::services::feature::Feature;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        // It names only places.
        OwnedTable::personal("named_links", Erase::Never, Export::Nothing),
        OwnedTable::personal(
            "arrivals",
            Erase::AtOnce(arrival::erase),
            Export::Fields(arrival::export),
        ),
    ],
    listeners: &[arrival::hear],
    ..Feature::EMPTY
};
