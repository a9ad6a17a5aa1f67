//! Vouchers: something to collect at a till, once. A full stamp card gives one, and so does a lottery's thank-you.

pub mod claim;
pub mod giving;
pub mod handover;
mod reminders;
pub mod thanks;
pub mod voucher;

pub use self::voucher::Voucher;
use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};

pub static FEATURE: Feature = Feature {
    tables: &[OwnedTable::personal(
        "vouchers",
        Erase::InBatches(voucher::erase_some),
        Export::Lists(&[("vouchers", voucher::export)]),
    )],
    jobs: &[JobKind::of::<reminders::Reminder>()],
    chores: &[Chore {
        name: "reminding of vouchers",
        every: pruning::EVERY,
        run: |context| pruning::until_done(&context.store, reminders::remind_some),
    }],
    listeners: &[thanks::hear],
    ..Feature::EMPTY
};
