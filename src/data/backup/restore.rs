//! Sets a database up at the backup's version, loads the rows in one transaction, and then migrates it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use diesel::connection::SimpleConnection;
use diesel::prelude::*;
use diesel::sql_types::Binary;

use super::reading::{BackupFile, DAMAGED};
use super::{Cell, LAYOUT_VERSION, Line, tables_in};
use crate::services::feature::Features;
use crate::store::Sql;
use crate::store::sql::catalogue::{self, TableShape};
use crate::store::sql::dialect::Database;
use crate::store::sql::migrations::{self, Migrator};
use crate::store::sql::schema::diners;

/// Keeps a statement within both databases' limits on size and on bound values.
const BYTES_PER_INSERT: usize = 32 * 1024;

/// Gives the number of rows.
pub fn load(database: &Database, features: Features, path: &Path) -> Result<u64> {
    let nothing_restored = || format!("nothing was restored from {}", path.display());
    let (mut migrator, rows) =
        load_at_its_version(database, features, path).with_context(nothing_restored)?;
    migrator
        .migrate_to(migrations::newest_version())
        .context("the backup was restored, but not yet upgraded")?;
    Ok(rows)
}

fn load_at_its_version(
    database: &Database,
    features: Features,
    path: &Path,
) -> Result<(Migrator, u64)> {
    let mut file = BackupFile::open(path)?;
    let (Line::Start(start), _) = file.next_line()? else {
        bail!(DAMAGED)
    };
    let is_known =
        start.potluck_backup <= LAYOUT_VERSION && start.schema <= migrations::newest_version();
    ensure!(is_known, "it was made by a newer Potluck");

    let mut migrator =
        Migrator::lock(database).with_context(|| format!("cannot open {database}"))?;
    clear(&mut migrator.sql, features)?;
    migrator.migrate_to(start.schema)?;
    let tables = tables_in(&mut migrator.sql, features)?;
    for table in &tables {
        if let Some(last_id) = start.last_ids.get(&table.name) {
            catalogue::set_last_id(&mut migrator.sql, table, *last_id)?;
        }
    }
    let rows = migrator
        .sql
        .transaction(|sql| catalogue::without_indexes(sql, |sql| load_rows(sql, &tables, file)))?;
    Ok((migrator, rows))
}

/// Drops the tables that a first start leaves, which may be newer than the backup's.
fn clear(sql: &mut Sql, features: Features) -> Result<()> {
    if migrations::version(sql)? == 0 {
        return Ok(());
    }
    let tables = tables_in(sql, features)?;
    if tables.iter().any(|table| table.name == "diners") {
        let first_diner = diners::table
            .select(diners::id)
            .first::<i64>(sql)
            .optional()?;
        ensure!(first_diner.is_none(), "the database is not empty");
    }
    let children_first = tables.iter().rev().map(|table| table.name.as_str());
    // The record of migrations goes last, so that an interrupted restore starts here again.
    for name in children_first.chain(catalogue::STORES_OWN.into_iter().rev()) {
        sql.batch_execute(&format!("DROP TABLE IF EXISTS {name}"))?;
    }
    Ok(())
}

fn load_rows(sql: &mut Sql, tables: &[TableShape], mut file: BackupFile) -> Result<u64> {
    let mut batch: Option<Batch> = None;
    let mut count = 0;
    loop {
        let (line, bytes) = file.next_line()?;
        if let Some(batch) = &mut batch
            && (batch.bytes > BYTES_PER_INSERT || !matches!(line, Line::Row(_)))
        {
            batch.insert(sql)?;
        }
        match (line, &mut batch) {
            (Line::Table { table, columns }, _) => {
                batch = Some(Batch::new(tables, &table, columns)?)
            }
            (Line::Row(cells), Some(batch)) if cells.len() == batch.columns.len() => {
                batch.rows.push(cells);
                batch.bytes += bytes;
                count += 1;
            }
            (Line::End { rows }, _) if rows == count => return Ok(count),
            _ => bail!(DAMAGED),
        }
    }
}

struct Batch<'a> {
    table: &'a TableShape,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    bytes: usize,
}

impl<'a> Batch<'a> {
    /// The names go into SQL, so they must be the database's own.
    fn new(tables: &'a [TableShape], name: &str, columns: Vec<String>) -> Result<Self> {
        let fits = |table: &&TableShape| {
            table.name == name && columns.iter().all(|column| table.columns.contains(column))
        };
        let table = tables
            .iter()
            .find(fits)
            .with_context(|| format!("its table {name:?} is not one of Potluck's"))?;
        Ok(Self {
            table,
            columns,
            rows: Vec::new(),
            bytes: 0,
        })
    }

    fn insert(&mut self, sql: &mut Sql) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let name = &self.table.name;
        let one_row = format!("({})", vec!["?"; self.columns.len()].join(","));
        let values = vec![one_row; self.rows.len()].join(",");
        let text = format!(
            "INSERT INTO {name} (`{}`) VALUES {values}",
            self.columns.join("`,`")
        );
        let mut statement = diesel::sql_query(text).into_boxed();
        for row in self.rows.drain(..) {
            for (cell, column) in row.into_iter().zip(&self.columns) {
                statement = match cell {
                    Cell::Text(Some(text)) if self.table.binary_columns.contains(column) => {
                        statement.bind::<Binary, _>(hex::decode(text)?)
                    }
                    cell => cell.bind_to(statement),
                };
            }
        }
        self.bytes = 0;
        statement
            .execute(sql)
            .with_context(|| format!("cannot fill the table {name}"))?;
        Ok(())
    }
}
