//! A lottery's rows, gathered for any page to show.

pub mod agenda;
pub mod attention;
pub mod board;
pub mod cards;
pub mod consolation;
pub mod entrants;
pub mod roster;
