//! Data in and out: imports, exports, backups and the demo.

pub mod activity;
pub mod backup;
pub mod demo;
pub mod export;
pub mod import;
pub mod members;
