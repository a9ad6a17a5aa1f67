//! Drawing from a list of guests, who have numbers and no accounts.

pub mod editing;
pub mod pages;
pub mod sheet;
