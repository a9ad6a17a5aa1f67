//! Places to eat. A place is an account that nobody signs in to, so follows and fans serve it unchanged.

pub mod access;
pub mod pages;
pub mod place;
pub mod powers;
pub mod team;
pub mod venues;

pub use self::place::Place;
use crate::services::feature::Feature;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        // Nobody signs in to a place, so nobody can delete one or download its data.
        OwnedTable::personal("places", Erase::Never, Export::Nothing),
        OwnedTable::personal(
            "place_teams",
            Erase::AtOnce(team::erase),
            Export::Fields(team::export),
        ),
    ],
    ..Feature::EMPTY
};
