//! Visits to places, the codes that prove them, and the stamp cards that they fill. `docs/regulars.md` has the rules.

pub mod cards;
pub mod codes;
pub mod pages;
pub mod queries;
pub mod refusal;
pub mod rules;
pub mod scanning;
pub mod visit;
pub mod voiding;

use self::cards::{held, paper};
use crate::services::feature::Feature;
use crate::services::jobs::Chore;
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "visits",
            Erase::InBatches(visit::erase_some),
            Export::Lists(&[("visits", visit::export)]),
        ),
        OwnedTable::impersonal("stamp_cards"),
        // It names only places.
        OwnedTable::personal("card_places", Erase::Never, Export::Nothing),
        OwnedTable::personal(
            "held_cards",
            Erase::AtOnce(held::erase),
            Export::Fields(held::export),
        ),
        OwnedTable::personal(
            "listed_stamps",
            Erase::AtOnce(paper::erase),
            Export::Fields(paper::export),
        ),
        // It names only places.
        OwnedTable::personal("receipts", Erase::Never, Export::Nothing),
        // These name the staff who gave the codes, as the audit log does, and no diner who spent one.
        OwnedTable::personal("code_batches", Erase::Never, Export::Nothing),
        OwnedTable::personal("place_codes", Erase::Never, Export::Nothing),
    ],
    chores: &[Chore {
        name: "pruning places' codes",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, codes::code::prune),
    }],
    listeners: &[paper::hear],
    ..Feature::EMPTY
};
