//! Prizes, from the reveal to the handover.

pub mod comparison;
pub mod guest_prizes;
pub mod handover;
pub mod pages;
pub mod report;
pub mod thanking;
pub mod winner_mail;
pub mod wins;
