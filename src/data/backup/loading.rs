//! Puts a backup's rows into empty tables.

use anyhow::{Context, Result, bail};
use base64::prelude::*;
use diesel::prelude::*;
use diesel::sql_types::Binary;

use super::reading::{BackupFile, DAMAGED};
use super::{Cell, HEX_LAYOUT, Line, PICTURE_FILES};
use crate::base::picture_files;
use crate::store::Sql;
use crate::store::sql::catalogue::TableShape;
use crate::store::storage::Storage;

/// Keeps a statement within both databases' limits on size and on bound values.
const BYTES_PER_INSERT: usize = 32 * 1024;

/// What becomes of the files in binary columns: pictures, and sheets of members.
#[derive(Clone, Copy)]
pub(super) enum Files<'a> {
    InSql,
    PicturesIn(&'a Storage),
    /// They are decoded, and stored empty.
    Discarded,
}

#[derive(Default)]
pub struct Loaded {
    pub rows: u64,
    /// The hex layout has null for a file of over 8 MB from MySQL, which can only be a sheet. It is loaded empty.
    pub lost_sheets: u64,
}

pub(super) fn load(
    sql: &mut Sql,
    tables: &[TableShape],
    mut file: BackupFile,
    layout: u32,
    files: Files,
) -> Result<Loaded> {
    let mut loader = Loader {
        sql,
        layout,
        files,
        loaded: Loaded::default(),
    };
    let mut batch: Option<Batch> = None;
    loop {
        let (line, bytes) = file.next_line()?;
        if let Some(batch) = &mut batch
            && (batch.bytes + bytes > BYTES_PER_INSERT || !matches!(line, Line::Row(_)))
        {
            loader.empty(batch)?;
        }
        match (line, &mut batch) {
            (Line::Table { table, columns }, _) => {
                batch = Some(Batch::new(tables, &table, columns)?)
            }
            (Line::Row(cells), Some(batch)) if cells.len() == batch.columns.len() => {
                batch.rows.push(cells);
                batch.bytes += bytes;
            }
            (Line::End { rows }, _) if rows == loader.loaded.rows => return Ok(loader.loaded),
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
}

struct Loader<'a> {
    sql: &'a mut Sql,
    layout: u32,
    files: Files<'a>,
    loaded: Loaded,
}

impl Loader<'_> {
    fn empty(&mut self, batch: &mut Batch) -> Result<()> {
        let rows = std::mem::take(&mut batch.rows);
        batch.bytes = 0;
        self.loaded.rows += rows.len() as u64;
        match self.files {
            _ if rows.is_empty() => Ok(()),
            Files::PicturesIn(storage) if batch.table.name == PICTURE_FILES => rows
                .into_iter()
                .try_for_each(|row| self.put_picture(storage, row)),
            _ => self.insert(batch, rows),
        }
    }

    fn put_picture(&mut self, storage: &Storage, row: Vec<Cell>) -> Result<()> {
        let Ok([Cell::Text(Some(id)), file]) = <[Cell; 2]>::try_from(row) else {
            bail!(DAMAGED)
        };
        storage.put(&picture_files::name(&id), &self.decode(file)?)
    }

    fn insert(&mut self, batch: &Batch, rows: Vec<Vec<Cell>>) -> Result<()> {
        let name = &batch.table.name;
        let one_row = format!("({})", vec!["?"; batch.columns.len()].join(","));
        let values = vec![one_row; rows.len()].join(",");
        let text = format!(
            "INSERT INTO {name} (`{}`) VALUES {values}",
            batch.columns.join("`,`")
        );
        let mut statement = diesel::sql_query(text).into_boxed();
        for row in rows {
            for (cell, column) in row.into_iter().zip(&batch.columns) {
                statement = if batch.table.binary_columns.contains(column) {
                    statement.bind::<Binary, _>(self.decode(cell)?)
                } else {
                    cell.bind_to(statement)
                };
            }
        }
        statement
            .execute(self.sql)
            .with_context(|| format!("cannot fill the table {name}"))?;
        Ok(())
    }

    fn decode(&mut self, file: Cell) -> Result<Vec<u8>> {
        let is_hex = self.layout <= HEX_LAYOUT;
        let bytes = match file {
            Cell::Text(Some(text)) if is_hex => hex::decode(text).context(DAMAGED)?,
            Cell::Text(Some(text)) => BASE64_STANDARD.decode(text).context(DAMAGED)?,
            Cell::Text(None) if is_hex => {
                self.loaded.lost_sheets += 1;
                Vec::new()
            }
            _ => bail!(DAMAGED),
        };
        Ok(match self.files {
            Files::Discarded => Vec::new(),
            _ => bytes,
        })
    }
}
