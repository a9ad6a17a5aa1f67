//! Diners' accounts: who they are, and how they prove it.

pub mod acceptance;
pub mod arrival;
pub mod confirmation;
pub mod consent;
pub mod correction;
pub mod departures;
pub mod device;
pub mod diner;
pub mod email;
pub mod handle;
pub mod invitation_letter;
pub mod invitations;
pub mod language;
pub mod link_letter;
pub mod link_purpose;
pub mod links;
pub mod lookup;
pub mod mailed_code;
pub mod mailing;
pub mod member_record;
pub mod membership;
pub mod new_diner;
pub mod pages;
pub mod password;
pub mod profile;
pub mod recovery;
pub mod refusal;
pub mod roles;
pub mod search;
pub mod sessions;
pub mod sign_in;
pub mod sign_up;
pub mod summary;
pub mod summary_cache;
pub mod two_step;
pub mod viewer;

pub use self::diner::{Diner, Role};
pub use self::handle::Handle;
pub use self::viewer::{Admin, Viewer};
use crate::base::error::Result;
use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::tables::{Erase, Export, OwnedTable};
use crate::services::{packing, pruning};
use crate::store::Store;
use crate::store::index::sets::Family;
use crate::store::index::sets::family::{Filter, GONE, Hidden};
use crate::store::sql::conditions::ColumnName;
use crate::store::sql::schema::diners;

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[
        OwnedTable::personal(
            "diners",
            Erase::AtOnce(profile::erase),
            Export::Fields(profile::export),
        ),
        OwnedTable::personal(
            "sessions",
            Erase::AtOnce(sessions::end_all),
            Export::Fields(sessions::export),
        ),
        OwnedTable::personal(
            "links",
            Erase::AtOnce(links::erase),
            Export::Fields(links::export),
        ),
        OwnedTable::personal(
            "authenticators",
            Erase::AtOnce(two_step::turn_off),
            Export::Fields(two_step::export),
        ),
        // They are only digests.
        OwnedTable::personal(
            "recovery_codes",
            Erase::AtOnce(two_step::recovery_codes::erase),
            Export::Nothing,
        ),
        OwnedTable::personal(
            "invitations",
            Erase::AtOnce(invitations::erase),
            Export::Fields(invitations::export),
        ),
        OwnedTable::personal(
            "offer_consents",
            Erase::AtOnce(consent::erase),
            Export::Fields(consent::export),
        ),
        OwnedTable::personal(
            "member_records",
            Erase::AtOnce(member_record::erase),
            Export::Fields(member_record::export),
        ),
        // It must outlive the account, and names none.
        OwnedTable::impersonal("departures"),
        // A code lasts ten minutes, and its digest is of no use to anyone.
        OwnedTable::personal(
            "mailed_codes",
            Erase::AtOnce(mailed_code::erase),
            Export::Nothing,
        ),
        OwnedTable::impersonal("wrong_tries"),
    ],
    sets: &[&GONE, &PRIVATE],
    jobs: &[
        JobKind::of::<link_letter::LinkLetter>(),
        JobKind::of::<mailed_code::CodeLetter>(),
        JobKind::of::<mailing::Mailing>(),
        JobKind::of::<membership::Sweep>(),
        JobKind::of::<recovery::MailReset>(),
        JobKind::of::<search::RefreshKeys>(),
    ],
    chores: &[
        Chore {
            name: "pruning sessions, links and codes",
            every: pruning::EVERY,
            run: |context| prune(&context.store),
        },
        Chore {
            name: "packing names for search",
            every: packing::EVERY,
            run: |context| packing::catch_up(&context.store, &search::NAMES),
        },
    ],
    ..Feature::EMPTY
};

/// Diners who hide their lists.
pub static PRIVATE: Family = Family {
    name: "potluck:private",
    table: "diners",
    member: ColumnName::of(diners::id),
    filter: Filter::equals(ColumnName::of(diners::hides_lists), 1),
    owner: None,
    hidden: Hidden::Kept,
};

fn prune(store: &Store) -> Result<()> {
    pruning::until_done(store, |tx| {
        Ok(sessions::prune(tx)? + links::prune(tx)? + mailed_code::prune(tx)?)
    })
}
