//! Visits to places, the codes that prove them, and the stamp cards that they fill. `docs/regulars.md` has the rules.

pub mod cards;
pub mod pages;
pub mod refusal;

use self::cards::held;
use crate::services::feature::Feature;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::impersonal("stamp_cards"),
        // It names only places.
        OwnedTable::personal("card_places", Erase::Never, Export::Nothing),
        OwnedTable::personal(
            "held_cards",
            Erase::AtOnce(held::erase),
            Export::Fields(held::export),
        ),
    ],
    ..Feature::EMPTY
};
