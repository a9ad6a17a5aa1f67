//! The draw's formats and arithmetic. Nothing here reads the database, so `potluck verify` needs none.

pub mod beacon;
pub mod page_check;
pub mod record;
pub mod stakes;
pub mod tickets;
pub mod verify;
