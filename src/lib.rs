//! Potluck: a community site for diners. `docs/architecture.md` walks through the code.
//!
//! Each group of modules below imports only from the groups after it.

// The ways in.
mod base;
mod cli;

mod jobs;
mod server;

// Work that spans features.
mod admin;
mod demo;
mod home;
mod membership;
mod profiles;
mod settings;
mod transfer;

// Features, each with its own tables.
mod accounts;
mod follows;
mod lotteries;
mod notifications;
mod suggestions;

// What features share.
mod audit;
mod face;
mod mail;
mod pictures;
mod rate_limit;
mod web;

mod store;

// Plain values.

pub use cli::run;
