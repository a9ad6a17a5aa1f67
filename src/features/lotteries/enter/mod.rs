//! Entering a lottery, and who may.

pub mod addresses;
pub mod chances;
pub mod earning;
pub mod eligibility;
pub mod entering;
pub mod pages;
pub mod review;
pub mod source_tallies;
pub mod visit_codes;
pub mod waivers;
pub mod withdrawing;
