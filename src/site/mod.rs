//! The running site: the HTTP server, the job runner, and the one list of features.

pub mod fallback;
pub mod features;
pub mod first_read;
mod language;
pub mod long_urls;
mod observe;
pub mod probes;
pub mod recognition;
mod repeats;
pub mod runner;
pub mod server;
pub mod visit;
mod welcome;
