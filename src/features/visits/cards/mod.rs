//! Stamp cards.

pub mod card;
pub mod editing;
