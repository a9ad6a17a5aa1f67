//! Prizes, from the reveal to the handover.

pub mod awards;
pub mod report;
pub mod winner_mail;
