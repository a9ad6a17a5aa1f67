//! Handing over whatever a claim code stands for: a lottery's prize, or a voucher's gift.

pub mod found;
pub mod handover;
mod pages;

use crate::services::feature::Feature;

pub static FEATURE: Feature = Feature {
    routes: pages::routes,
    ..Feature::EMPTY
};
