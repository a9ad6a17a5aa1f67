//! Prize lotteries, from draft to collected prize. `docs/lotteries.md` specifies the draw.

pub mod access;
mod archive;
pub mod collect;
pub mod draw;
pub mod enter;
pub mod guests;
pub mod pages;
pub mod paths;
pub mod plan;
pub mod proof;
pub mod refusal;
pub mod rows;
pub mod series;
pub mod views;

use std::time::Duration;

use actix_web::web::ServiceConfig;

use self::collect::winner_mail::WinnerMail;
use self::draw::announcements::NotifyEntrants;
use self::draw::auto_draw::AutoDraw;
use self::draw::closing;
use self::enter::waivers;
use self::plan::opening::{NotifyFans, OpenLottery};
use self::rows::entries::Standing;
use self::rows::lottery;
pub use self::rows::lottery::{Lottery, State};
use crate::services::feature::Feature;
use crate::services::jobs::{Chore, JobKind};
use crate::services::pruning;
use crate::services::tables::{Erase, Export, OwnedTable};
use crate::store::index::sets::Family;
use crate::store::index::sets::family::{Archive, Filter, Hidden, Owner};
use crate::store::sql::conditions::ColumnName;
use crate::store::sql::schema::{entries, lotteries};

pub static FEATURE: Feature = Feature {
    routes,
    bare_routes: |site| {
        site.service(pages::version::view);
    },
    tables: &[
        // Published draws depend on the hosts', entrants' and winners' ids.
        OwnedTable::personal("lotteries", Erase::Never, Export::Fields(lottery::export))
            .with_large_rows(),
        OwnedTable::personal(
            "entries",
            Erase::Never,
            Export::Fields(rows::entries::export),
        ),
        OwnedTable::personal(
            "awards",
            Erase::Never,
            Export::Fields(collect::wins::export),
        ),
        // The download has the entry itself.
        OwnedTable::personal(
            "follow_waivers",
            Erase::AtOnce(waivers::erase),
            Export::Nothing,
        ),
        // A code stays spent, or deleting an account would free it.
        OwnedTable::personal(
            "visit_codes",
            Erase::Never,
            Export::Fields(enter::visit_codes::export),
        ),
        // Digests only, which go at the close. Until then, deleting an account frees no address.
        OwnedTable::personal("entry_addresses", Erase::Never, Export::Nothing),
        OwnedTable::impersonal("source_tallies"),
        OwnedTable::impersonal("thank_lines"),
        OwnedTable::impersonal("guests"),
        OwnedTable::impersonal("stage_pictures"),
        OwnedTable::impersonal("entrant_lists").with_large_rows(),
        OwnedTable::impersonal("draws").with_large_rows(),
    ],
    sets: &[&ENTRANTS],
    jobs: &[
        JobKind::of::<NotifyEntrants>(),
        JobKind::of::<AutoDraw>(),
        JobKind::of::<WinnerMail>(),
        JobKind::of::<collect::thanking::ThankEntrants>(),
        JobKind::of::<OpenLottery>(),
        JobKind::of::<NotifyFans>(),
    ],
    chores: &[
        Chore {
            name: "closing lotteries",
            every: Duration::from_secs(1),
            run: |context| closing::close_on_time(&context.store),
        },
        Chore {
            name: "archiving lotteries",
            every: pruning::EVERY,
            run: |context| pruning::until_done(&context.store, archive::archive_some),
        },
    ],
    before_each_write: Some(closing::close_overdue),
    listeners: &[
        plan::opening::hear_openings,
        enter::chances::hear_visibility_changes,
        draw::holding::hear_visibility_changes,
        draw::announcements::hear,
        collect::winner_mail::hear_awards,
        collect::thanking::hear,
    ],
    after_each_write: None,
    resumable: &[pages::buttons::ENTER],
};

pub static ENTRANTS: Family = Family {
    name: "luck:product",
    table: "entries",
    member: ColumnName::of(entries::diner_id),
    filter: Filter::equals(ColumnName::of(entries::standing), Standing::Stands as i64),
    owner: Some(Owner {
        column: ColumnName::of(entries::lottery_id),
        since: ColumnName::of(entries::created_at),
        archive: Some(Archive {
            table: "lotteries",
            flag: ColumnName::of(lotteries::is_archived),
        }),
    }),
    hidden: Hidden::TakenOut,
};

fn routes(site: &mut ServiceConfig) {
    // `/admin/lotteries/new` and `/admin/lotteries/compare` must be tried before `/admin/lotteries/{id}`.
    site.configure(enter::pages::routes)
        .configure(plan::pages::routes)
        .configure(collect::pages::routes);
    site.configure(pages::routes)
        .configure(draw::pages::routes)
        .configure(guests::pages::routes)
        .configure(series::pages::routes);
}
