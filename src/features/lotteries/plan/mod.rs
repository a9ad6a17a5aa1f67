//! From a first draft to the opening.

pub mod drafts;
pub mod form;
pub mod opening;
pub mod pages;
pub mod schedule;
