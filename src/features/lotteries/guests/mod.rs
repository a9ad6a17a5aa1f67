//! Drawing from a list of guests, who have numbers and no accounts.

pub mod columns;
pub mod editing;
pub mod pages;
mod row;
pub mod sheet;
