//! The rows that all stages of a lottery share, and the ways to find them.

pub mod awards;
pub mod entrant_list;
pub mod entries;
pub mod guest_list;
pub mod lottery;
pub mod outcome;
pub mod plan;
pub mod selection;
pub mod spotlight;
pub mod stage_pictures;
