//! Vouchers: something to collect at a till, once.

pub mod claim;
