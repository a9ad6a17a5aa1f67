//! What features call on.

pub mod audit;
pub mod feature;
pub mod jobs;
pub mod mail;
pub mod pictures;
pub mod pruning;
pub mod rate_limit;
pub mod site_settings;
