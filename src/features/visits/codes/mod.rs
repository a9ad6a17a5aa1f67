//! The codes that prove a visit.

pub mod batches;
pub mod code;
pub mod receipts;
pub mod screen;
