//! The keys by which other programs use the API. `docs/api.md` has the rules.

pub mod answers;
pub mod keeping;
pub mod key;
mod pages;
pub mod recognition;
pub mod refusal;

use crate::services::feature::Feature;
use crate::services::jobs::Chore;
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "api_keys",
            Erase::AtOnce(keeping::revoke_diners),
            Export::Fields(key::export),
        ),
        OwnedTable::impersonal("api_answers"),
    ],
    chores: &[Chore {
        name: "pruning the API's answers",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, answers::prune),
    }],
    listeners: &[keeping::hear],
    ..Feature::EMPTY
};
