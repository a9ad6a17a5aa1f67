//! Drawing from a list of guests, who have numbers and no accounts.

pub mod list;
pub mod pages;
pub mod sheet;
