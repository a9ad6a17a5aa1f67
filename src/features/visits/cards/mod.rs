//! Stamp cards.

pub mod card;
pub mod editing;
pub mod held;
pub mod paper;
pub mod stamping;
