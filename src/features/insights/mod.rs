//! What the site has brought each place, month by month.

mod counting;
mod figure;
mod pages;
mod report;
mod returns;
mod tallies;

use crate::services::feature::Feature;
use crate::services::tables::OwnedTable;

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    tables: &[OwnedTable::impersonal("monthly_tallies")],
    listeners: &[
        counting::hear_of_members_and_vouchers,
        counting::hear_of_visits,
    ],
    ..Feature::EMPTY
};
