//! Diners and follows from other sites' files.
//!
//! A sheet's layout says which column holds which of an import's [`fields`], and the two make a [`table`].
//! A problem that an admin's browser may show is a `Message`; any other is plain English.

pub mod cells;
pub mod diners;
pub mod edge_list;
pub mod fields;
pub mod follows;
pub mod ledger;
pub mod member;
pub mod names;
pub mod private_columns;
pub mod recognition;
pub mod report;
pub mod staging;
mod stamps;
pub mod table;
mod verdict;
