//! From a first draft to the opening.

pub mod clash;
pub mod drafts;
pub mod form;
pub mod opening;
pub mod pages;
pub mod prize_rows;
