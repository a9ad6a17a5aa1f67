//! Entering a lottery, and who may.

pub mod eligibility;
pub mod entries;
pub mod pages;
pub mod source;
