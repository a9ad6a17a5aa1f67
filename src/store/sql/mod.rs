//! The SQL side: connections, the two dialects, the reader and the writer, and migrations.

pub mod batch;
pub mod catalogue;
pub mod conditions;
pub mod database;
pub mod dialect;
pub mod migrations;
#[cfg(feature = "mysql")]
pub mod mysql;
pub mod pool;
pub mod reader;
pub mod scanning;
pub mod schema;
pub mod tx;
pub mod upkeep;
pub mod versions;
pub mod visibility;
pub mod waiting;
pub mod writer;
