//! What the site has brought each place, month by month.

mod counting;
mod figure;
mod letter;
mod pages;
mod report;
mod returns;
mod tallies;

use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::impersonal("monthly_tallies"),
        OwnedTable::personal(
            "monthly_letters",
            Erase::AtOnce(letter::erase),
            Export::Fields(letter::export),
        ),
    ],
    jobs: &[JobKind::of::<letter::MonthlyLetter>()],
    chores: &[Chore {
        name: "queuing monthly letters",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, letter::queue_some),
    }],
    listeners: &[
        counting::hear_of_members_and_vouchers,
        counting::hear_of_visits,
    ],
    ..Feature::EMPTY
};
