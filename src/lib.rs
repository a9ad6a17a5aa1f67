//! Potluck: a community site for diners. `docs/architecture.md` walks through the code.
//!
//! Each group of modules below imports only from the groups after it.

// The ways in.
mod base;
mod cli;
mod data;
mod features;
mod pages;
mod services;
mod site;

// Work that spans features.

// Features, each with its own tables.

// What features share.
mod web;

mod store;

// Plain values.

pub use cli::run;
