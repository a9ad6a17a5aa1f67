//! What features call on.

pub mod audit;
pub mod mail;
pub mod pictures;
pub mod rate_limit;
pub mod site_settings;
