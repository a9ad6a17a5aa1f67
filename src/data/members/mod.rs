//! The sheets of members that admins upload. They are imported as the command would, and everyone in them is invited.

pub mod importing;
pub mod listing;
pub mod matching;
pub mod reading;
pub mod sheets;

use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::pruning;
use crate::services::tables::OwnedTable;

pub static FEATURE: Feature = Feature {
    // Neither refers to a diner, and both are emptied within a day.
    tables: &[
        OwnedTable::impersonal("member_sheets").with_large_rows(),
        OwnedTable::impersonal("member_imports"),
    ],
    jobs: &[JobKind::of::<importing::ImportMembers>()],
    chores: &[Chore {
        name: "pruning sheets of members",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, sheets::prune),
    }],
    ..Feature::EMPTY
};
