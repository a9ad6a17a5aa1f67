//! The running site: the HTTP server, the job runner, and the one list of features.

pub mod features;
pub mod observe;
pub mod probes;
pub mod runner;
pub mod server;
pub mod visit;
