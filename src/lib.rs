//! Potluck: a community site for diners. `docs/architecture.md` walks through the code.

// Each of these imports only from those after it.
mod cli;

mod site;

mod api;

mod pages;

mod data;

mod features;

mod services;

mod web;

mod store;

mod base;

pub use cli::run;
