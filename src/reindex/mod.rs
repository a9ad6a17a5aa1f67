//! Keeps the Redis sets equal to what SQL says: watching, rebuilding and checking.

pub mod check;
pub mod keeper;
pub mod rebuild;

mod keyspace;
mod truth;
