//! What features call on.

pub mod audit;
pub mod feature;
pub mod intents;
pub mod jobs;
pub mod mail;
pub mod personal_data;
pub mod pictures;
pub mod presses;
pub mod pruning;
pub mod rate_limit;
pub mod site_pages;
pub mod site_settings;
