//! Backups: one snapshot of the database, which either kind of database can load.

pub mod restore;
pub mod save;
