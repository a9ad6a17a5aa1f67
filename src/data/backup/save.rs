//! Saves the database at the version that it has, and writes nothing to it.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use diesel::prelude::*;
use diesel::sql_types::Text;
use flate2::Compression;
use flate2::write::GzEncoder;

use super::{Cell, LAYOUT_VERSION, Line, Start, first_schema, tables_in};
use crate::services::feature::Features;
use crate::store::Sql;
use crate::store::sql::catalogue::{self, TableShape};
use crate::store::sql::dialect::Database;
use crate::store::sql::migrations;

const ROWS_PER_READ: usize = 5000;
const LARGE_ROWS_PER_READ: usize = 20;

/// Gives the number of rows. The file appears only once it is whole, and only its owner may read it.
pub fn save(database: &Database, features: Features, path: &Path) -> Result<u64> {
    let unfinished = tempfile::NamedTempFile::new_in(path.with_file_name("."))?;
    let mut out = BufWriter::new(GzEncoder::new(unfinished, Compression::fast()));
    let rows = if database.exists() {
        let mut sql = database
            .connect_reader()
            .with_context(|| format!("cannot open {database}"))?;
        sql.transaction(|sql| save_snapshot(sql, features, &mut out))?
    } else {
        write_start(&mut out, first_schema(), BTreeMap::new())?;
        0
    };
    write_line(&mut out, &Line::End { rows })?;

    // A wrong data folder looks like an empty database, which must not cost anyone their last backup.
    let would_destroy = rows == 0 && path.metadata().is_ok_and(|file| file.len() > 0);
    ensure!(
        !would_destroy,
        "the database is empty and the file is not; check POTLUCK_DATA_DIR and DATABASE_URL"
    );
    let file = out.into_inner().map_err(std::io::Error::from)?.finish()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(rows)
}

fn save_snapshot(sql: &mut Sql, features: Features, out: &mut impl Write) -> Result<u64> {
    let schema = migrations::version(sql)?;
    let tables = if schema == 0 {
        Vec::new()
    } else {
        tables_in(sql, features)?
    };
    let mut last_ids = BTreeMap::new();
    for table in &tables {
        if let Some(last_id) = catalogue::last_id(sql, &table.name)? {
            last_ids.insert(table.name.clone(), last_id);
        }
    }
    write_start(out, schema.max(first_schema()), last_ids)?;

    let mut rows = 0;
    for table in &tables {
        let is_large = features
            .tables()
            .any(|known| known.name == table.name && known.has_large_rows);
        rows += save_table(
            sql,
            table,
            if is_large {
                LARGE_ROWS_PER_READ
            } else {
                ROWS_PER_READ
            },
            out,
        )?;
    }
    Ok(rows)
}

fn save_table(
    sql: &mut Sql,
    table: &TableShape,
    limit: usize,
    out: &mut impl Write,
) -> Result<u64> {
    write_line(
        out,
        &Line::Table {
            table: table.name.clone(),
            columns: table.columns.clone(),
        },
    )?;
    let position = |key: &String| table.columns.iter().position(|column| column == key);
    let key_places: Vec<usize> = table.primary_key.iter().filter_map(position).collect();

    // Both planners seek on `a = ? AND b > ?`, and on `a > ?` once that runs dry.
    let mut after = Vec::new();
    let mut count = 0;
    loop {
        let rows = rows_after(sql, table, &after, limit)?;
        match rows.last() {
            Some(last) => {
                after = key_places
                    .iter()
                    .map(|place| last[*place].clone())
                    .collect()
            }
            None if after.len() > 1 => after.truncate(after.len() - 1),
            None => return Ok(count),
        }
        for cells in rows {
            write_line(out, &Line::Row(cells))?;
            count += 1;
        }
    }
}

/// The rows that share all but the last cell of `after`, a start of a key, and come after it.
fn rows_after(
    sql: &mut Sql,
    table: &TableShape,
    after: &[Cell],
    limit: usize,
) -> Result<Vec<Vec<Cell>>> {
    #[derive(QueryableByName)]
    struct Row {
        #[diesel(sql_type = Text)]
        json: String,
    }
    let cell = |column: &String| {
        if table.binary_columns.contains(column) {
            format!("HEX({column})")
        } else {
            format!("`{column}`")
        }
    };
    let cells: Vec<String> = table.columns.iter().map(cell).collect();
    let mut conditions = vec!["1 = 1".to_owned()];
    for (place, column) in table.primary_key.iter().take(after.len()).enumerate() {
        let operator = if place + 1 == after.len() { ">" } else { "=" };
        conditions.push(format!("{column} {operator} ?"));
    }
    let text = format!(
        "SELECT CAST(JSON_ARRAY({}) AS CHAR) AS json FROM {} WHERE {} ORDER BY {} LIMIT {limit}",
        cells.join(","),
        table.name,
        conditions.join(" AND "),
        table.primary_key.join(","),
    );
    let mut statement = diesel::sql_query(text).into_boxed();
    for cell in after {
        statement = cell.clone().bind_to(statement);
    }
    let rows: Vec<Row> = statement.load(sql)?;
    rows.iter()
        .map(|row| Ok(serde_json::from_str(&row.json)?))
        .collect()
}

fn write_start(out: &mut impl Write, schema: u32, last_ids: BTreeMap<String, i64>) -> Result<()> {
    write_line(
        out,
        &Line::Start(Start {
            potluck_backup: LAYOUT_VERSION,
            schema,
            last_ids,
        }),
    )
}

fn write_line(out: &mut impl Write, line: &Line) -> Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(line)?)?)
}
