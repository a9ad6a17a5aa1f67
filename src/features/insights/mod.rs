//! What the site has brought each place, month by month.

pub mod figure;
mod tallies;

use crate::services::feature::Feature;
use crate::services::tables::OwnedTable;

pub static FEATURE: Feature = Feature {
    tables: &[OwnedTable::impersonal("monthly_tallies")],
    ..Feature::EMPTY
};
