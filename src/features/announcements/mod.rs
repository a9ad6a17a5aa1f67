//! A place tells its fans of a note: in the site, by mail and by push.

pub mod announcement;
mod announcing;
mod audience;
mod mailing;
mod marks;
pub mod mutes;
mod pages;
mod pushing;
mod refusal;

use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    tables: &[
        OwnedTable::impersonal("announcements"),
        OwnedTable::personal(
            "announcement_marks",
            Erase::AtOnce(marks::erase),
            Export::Fields(marks::export),
        ),
        OwnedTable::personal(
            "mutes",
            Erase::AtOnce(mutes::erase),
            Export::Fields(mutes::export),
        ),
    ],
    chores: &[Chore {
        name: "pruning the marks of announcements",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, marks::prune),
    }],
    routes: pages::routes,
    jobs: &[
        JobKind::of::<announcing::TellFans>(),
        JobKind::of::<mailing::QueueLetters>(),
        JobKind::of::<mailing::AnnouncementLetter>(),
        JobKind::of::<pushing::PushAnnouncement>(),
    ],
    listeners: &[announcing::hear],
    ..Feature::EMPTY
};
