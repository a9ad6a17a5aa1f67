//! From the close to a result that anyone can check.

pub mod announcements;
pub mod auto_draw;
pub mod beacon;
pub mod closing;
pub mod entrant_list;
pub mod page_check;
pub mod pages;
pub mod record;
pub mod replacements;
pub mod results;
pub mod reveals;
pub mod scene;
pub mod stage_pictures;
pub mod tickets;
pub mod verify;
