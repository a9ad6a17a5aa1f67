//! What features call on.

pub mod audit;
pub mod feature;
pub mod intents;
pub mod jobs;
pub mod mail;
pub mod packing;
pub mod personal_data;
pub mod pictures;
pub mod presses;
pub mod pruning;
pub mod rate_limit;
pub mod resumable;
pub mod signing;
pub mod site_pages;
pub mod site_settings;
pub mod tables;

use self::feature::Feature;
use self::jobs::{Chore, JobKind};
use self::tables::{Erase, Export, OwnedTable};
use crate::store::sql::upkeep;

pub static FEATURE: Feature = Feature {
    tables: &[
        // The log is the site's record of its admins, so the rows stay.
        OwnedTable::personal(
            "audit_log",
            Erase::AtOnce(audit::forget_notes_on),
            Export::Fields(audit::export),
        ),
        // A job is on its way out, and a letter may hold a link that only its recipient should see.
        OwnedTable::personal("jobs", Erase::AtOnce(jobs::erase), Export::Nothing),
        // It is the mail server's words, and is kept for only a month.
        OwnedTable::personal(
            "mail_failures",
            Erase::AtOnce(mail::failures::erase),
            Export::Nothing,
        ),
        // Whichever row holds a picture erases and exports it.
        OwnedTable::impersonal("pictures"),
        OwnedTable::impersonal("picture_files").with_large_rows(),
        OwnedTable::impersonal("answers"),
        OwnedTable::impersonal("site_pages").with_large_rows(),
        OwnedTable::personal(
            "acceptances",
            Erase::AtOnce(site_pages::erase),
            Export::Fields(site_pages::export),
        ),
        OwnedTable::impersonal("site_settings"),
    ],
    jobs: &[JobKind::of::<mail::Letter>()],
    chores: &[
        Chore {
            name: "pruning failed mail",
            every: pruning::EVERY,
            run: |context| pruning::until_done(&context.store, mail::failures::prune),
        },
        Chore {
            name: "sweeping pictures",
            every: pruning::EVERY,
            run: |context| pictures::sweep(&context.store),
        },
        Chore {
            name: "pruning answers",
            every: pruning::EVERY,
            run: |context| presses::memory::prune(&context.store),
        },
        Chore {
            name: "pruning the change log",
            every: pruning::EVERY,
            run: |context| pruning::prune_change_log(&context.store),
        },
        Chore {
            name: "emptying SQLite's log",
            every: pruning::EVERY,
            run: |context| Ok(upkeep::empty_log(context.store.database())?),
        },
    ],
    ..Feature::EMPTY
};
