//! Backups: one snapshot of the database as gzipped lines of JSON, which either kind of database can load.

mod loading;
mod reading;
pub mod restore;
mod rows;
pub mod save;

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use base64::prelude::*;
use diesel::query_builder::{BoxedSqlQuery, SqlQuery};
use diesel::sql_types::{BigInt, Nullable, Text};
use serde::{Deserialize, Serialize};

pub use self::loading::Loaded;
use crate::services::feature::Features;
use crate::store::Sql;
use crate::store::sql::catalogue::{self, TableShape};
use crate::store::sql::dialect::Backend;

/// Of the file's own layout. The tables in it follow the schema's version.
const LAYOUT_VERSION: u32 = 2;
/// The last to write binary columns in hex, and not in base64.
const HEX_LAYOUT: u32 = 1;
/// A backup has every picture's bytes in this table, wherever the site keeps them.
const PICTURE_FILES: &str = "picture_files";
/// Tables that older schemas had, and that no feature has now.
const RETIRED_TABLES: [&str; 3] = ["outbox", "photo_files", "loose_photos"];

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    /// Read by [`reading`], within bounds.
    #[serde(skip_deserializing)]
    Row(Vec<Cell>),
    Start(Start),
    Table {
        table: String,
        columns: Vec<String>,
    },
    End {
        rows: u64,
    },
}

#[derive(Serialize, Deserialize)]
struct Start {
    potluck_backup: u32,
    #[serde(default = "first_schema")]
    schema: u32,
    /// By table. Without these, the id of a row that was deleted could be given out again.
    #[serde(default)]
    last_ids: BTreeMap<String, i64>,
}

fn first_schema() -> u32 {
    1
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
enum Cell {
    Number(i64),
    Text(Option<String>),
}

type Statement = BoxedSqlQuery<'static, Backend, SqlQuery>;

impl Cell {
    fn of_bytes(bytes: Vec<u8>) -> Self {
        Self::Text(Some(BASE64_STANDARD.encode(bytes)))
    }

    fn bind_to(self, statement: Statement) -> Statement {
        match self {
            Self::Number(number) => statement.bind::<BigInt, _>(number),
            Self::Text(text) => statement.bind::<Nullable<Text>, _>(text),
        }
    }
}

/// The features' tables that this database has, each after those that it refers to.
/// The change log is left out: an index is always rebuilt after a restore.
fn tables_in(sql: &mut Sql, features: Features) -> Result<Vec<TableShape>> {
    let present = catalogue::table_names(sql)?;
    let mut waiting = Vec::new();
    for name in features
        .tables()
        .map(|table| table.name)
        .chain(RETIRED_TABLES)
    {
        if present.iter().any(|found| found == name) {
            waiting.push(catalogue::describe(sql, name)?);
        }
    }
    let mut ordered = Vec::new();
    while !waiting.is_empty() {
        let is_ready = |table: &TableShape| {
            waiting
                .iter()
                .all(|other| !table.parents.contains(&other.name))
        };
        let ready = waiting
            .iter()
            .position(is_ready)
            .context("the tables refer to each other in a circle")?;
        ordered.push(waiting.remove(ready));
    }
    Ok(ordered)
}
