//! Diners and follows from other sites' files.

pub mod cells;
pub mod diners;
pub mod follows;
pub mod layout;
pub mod report;
pub mod staging;
pub mod table;
pub mod sheet;
