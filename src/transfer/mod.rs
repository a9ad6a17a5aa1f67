//! Data in and out: imports, exports and backups.

pub mod backup;
pub mod cells;
pub mod diners;
pub mod export;
pub mod follows;
pub mod layout;
pub mod report;
pub mod restore;
pub mod table;
pub mod text_file;

mod staging;
