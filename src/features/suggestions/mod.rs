//! People you may know. `docs/suggestions.md` has the method and its measured quality.

pub mod cache;
pub mod dismissals;
pub mod offers;
pub mod pages;

mod candidates;
mod fillers;
mod ranking;
mod sampling;
