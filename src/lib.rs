//! Potluck: a community site for diners. `docs/architecture.md` walks through the code.
//!
//! Each group of modules below imports only from the groups after it.

// The ways in.
mod base;
mod cli;
mod features;
mod services;

mod jobs;
mod server;

// Work that spans features.
mod admin;
mod demo;
mod home;
mod profiles;
mod settings;
mod transfer;

// Features, each with its own tables.

// What features share.
mod web;

mod store;

// Plain values.

pub use cli::run;
