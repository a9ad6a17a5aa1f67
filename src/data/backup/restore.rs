//! Loads a backup in one transaction, so that a damaged one leaves nothing behind.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use diesel::prelude::*;
use diesel::sql_types::Binary;
use flate2::read::GzDecoder;

use super::save::{BINARY, Cell, Line, TABLES, VERSION};
use crate::store::index::change_log;
use crate::store::sql::schema::{diners, links, site_settings};
use crate::store::{Sql, Store};

const DAMAGED: &str = "the file is damaged, or is not a Potluck backup";
/// Keeps a statement within both databases' limits on size and on bound values.
const BYTES_PER_INSERT: usize = 32 * 1024;

/// Gives the number of rows.
pub fn load(store: &Store, path: PathBuf) -> Result<u64> {
    // The checksum is at the end. Reading to it first keeps damage from passing for a database error.
    let file = File::open(&path)?;
    std::io::copy(&mut GzDecoder::new(file), &mut std::io::sink()).context(DAMAGED)?;
    Ok(store.write_blocking(move |tx| Ok(load_into(tx.sql, &path)?))?)
}

fn load_into(sql: &mut Sql, path: &Path) -> Result<u64> {
    ensure!(
        diners::table.select(diners::id).first::<i64>(sql).optional()?.is_none(),
        "the database is not empty"
    );
    // What a first start leaves.
    diesel::delete(site_settings::table).execute(sql)?;
    diesel::delete(links::table).execute(sql)?;

    let parse = |text: std::io::Result<String>| {
        anyhow::Ok((text.as_ref().map_or(0, String::len), serde_json::from_str(&text?)?))
    };
    let mut lines =
        BufReader::new(GzDecoder::new(File::open(path)?)).lines().map(|text| parse(text).context(DAMAGED));
    let Some((_, Line::Start { potluck_backup })) = lines.next().transpose()? else { bail!(DAMAGED) };
    ensure!(potluck_backup <= VERSION, "it was made by a newer Potluck");

    let (mut batch, mut count) = (Batch::default(), 0);
    for line in lines {
        let (bytes, line) = line?;
        if batch.bytes > BYTES_PER_INSERT || !matches!(line, Line::Row(_)) {
            batch.insert(sql)?;
        }
        match line {
            Line::Table { table, columns } => batch = Batch::of(sql, table, columns)?,
            Line::Row(cells) if cells.len() == batch.columns.len() => {
                batch.rows.push(cells);
                (batch.bytes, count) = (batch.bytes + bytes, count + 1);
            }
            Line::End { rows } if rows == count => return Ok(change_log::restart(sql).map(|()| count)?),
            _ => break,
        }
    }
    bail!(DAMAGED)
}

#[derive(Default)]
struct Batch {
    table: String,
    columns: Vec<String>,
    rows: Vec<Vec<Cell>>,
    bytes: usize,
}

impl Batch {
    /// The names go into SQL, so they must be the database's own.
    fn of(sql: &mut Sql, table: String, columns: Vec<String>) -> Result<Self> {
        let known =
            if TABLES.iter().any(|(name, ..)| *name == table) { sql.columns_of(&table)? } else { Vec::new() };
        let fits = !known.is_empty() && columns.iter().all(|column| known.contains(column));
        ensure!(fits, "it was made by a newer Potluck, with another table {table:?}");
        Ok(Self { table, columns, ..Self::default() })
    }

    fn insert(&mut self, sql: &mut Sql) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        let values =
            vec![format!("({})", vec!["?"; self.columns.len()].join(",")); self.rows.len()].join(",");
        let text = format!("INSERT INTO {} (`{}`) VALUES {values}", self.table, self.columns.join("`,`"));
        let mut statement = diesel::sql_query(text).into_boxed();
        for (cell, column) in self.rows.drain(..).flatten().zip(self.columns.iter().cycle()) {
            statement = match cell {
                Cell::Text(Some(text)) if column == BINARY => statement.bind::<Binary, _>(hex::decode(text)?),
                cell => cell.bind_to(statement),
            };
        }
        self.bytes = 0;
        statement.execute(sql).map(drop).with_context(|| format!("cannot fill the table {}", self.table))
    }
}
