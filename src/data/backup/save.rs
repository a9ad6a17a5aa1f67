//! Writes one snapshot of the database as gzipped lines of JSON, which either kind of database can load.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use diesel::prelude::*;
use diesel::query_builder::{BoxedSqlQuery, SqlQuery};
use diesel::sql_types::{BigInt, Nullable, Text};
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};

use crate::store::sql::dialect::Backend;
use crate::store::{Sql, Store};

pub const VERSION: u32 = 1;
/// The one binary column, which is written in hex.
pub const BINARY: &str = "jpeg";

/// Each table with its key and how many rows to read at once, after the tables that it refers to.
/// The change log is left out: an index is always rebuilt after a restore.
pub const TABLES: [(&str, &[&str], usize); 17] = [
    ("site_settings", &["name"], 100),
    ("pictures", &["id"], 50),
    ("diners", &["id"], 2000),
    ("sessions", &["id"], 2000),
    ("links", &["token_hash"], 2000),
    ("follows", &["diner_id", "follow_diner_id"], 5000),
    ("blocks", &["diner_id", "blocked_id"], 5000),
    ("dismissals", &["diner_id", "dismissed_id"], 5000),
    ("lotteries", &["id"], 100),
    ("entries", &["lottery_id", "diner_id"], 5000),
    ("entrant_lists", &["lottery_id", "part"], 5),
    ("draws", &["lottery_id"], 50),
    ("awards", &["id"], 2000),
    ("notifications", &["id"], 5000),
    ("notification_marks", &["diner_id"], 5000),
    ("outbox", &["id"], 500),
    ("audit_log", &["id"], 2000),
];

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Line {
    Row(Vec<Cell>),
    Start { potluck_backup: u32 },
    Table { table: String, columns: Vec<String> },
    End { rows: u64 },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Cell {
    Number(i64),
    Text(Option<String>),
}

pub type Statement = BoxedSqlQuery<'static, Backend, SqlQuery>;

impl Cell {
    pub fn bind_to(self, statement: Statement) -> Statement {
        match self {
            Self::Number(number) => statement.bind::<BigInt, _>(number),
            Self::Text(text) => statement.bind::<Nullable<Text>, _>(text),
        }
    }
}

/// Gives the number of rows. The file appears only once it is whole, and only its owner may read it.
pub fn save(store: &Store, path: &Path) -> Result<u64> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut out =
        BufWriter::new(GzEncoder::new(tempfile::NamedTempFile::new_in(folder)?, Compression::fast()));
    let mut write = |line: &Line| Ok(writeln!(out, "{}", serde_json::to_string(line)?)?);

    write(&Line::Start { potluck_backup: VERSION })?;
    let snapshot =
        |sql: &mut Sql| TABLES.iter().map(|table| save_table(sql, *table, &mut write)).sum::<Result<u64>>();
    let rows = store.read_blocking(|db| Ok(db.sql.transaction(snapshot)?))?;
    write(&Line::End { rows })?;

    // A wrong data folder makes an empty database, which must not cost anyone their last backup.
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

#[derive(QueryableByName)]
struct Json {
    #[diesel(sql_type = Text)]
    json: String,
}

fn save_table(
    sql: &mut Sql,
    (table, key, batch): (&str, &[&str], usize),
    write: &mut impl FnMut(&Line) -> Result<()>,
) -> Result<u64> {
    let columns = sql.columns_of(table)?;
    write(&Line::Table { table: table.to_owned(), columns: columns.clone() })?;
    let cell =
        |column: &String| if column == BINARY { format!("HEX({column})") } else { format!("`{column}`") };
    let select = format!(
        "SELECT CAST(JSON_ARRAY({}) AS CHAR) AS json FROM {table}",
        Vec::from_iter(columns.iter().map(cell)).join(",")
    );

    // Both planners seek on `a = ? AND b > ?`, and on `a > ?` once that runs dry. `shared` counts the `?`s.
    let (mut count, mut last, mut shared) = (0, Vec::<Cell>::new(), 0_usize);
    loop {
        let same = key.iter().take(shared.saturating_sub(1)).map(|column| format!("{column} = ? AND "));
        let after = shared.checked_sub(1).map_or("1 = 1".to_owned(), |place| format!("{} > ?", key[place]));
        let text = format!(
            "{select} WHERE {}{after} ORDER BY {} LIMIT {batch}",
            String::from_iter(same),
            key.join(",")
        );
        let statement = last
            .iter()
            .take(shared)
            .cloned()
            .fold(diesel::sql_query(text).into_boxed(), |to, cell| cell.bind_to(to));
        let rows: Vec<Json> = statement.load(sql)?;
        match (rows.is_empty(), shared) {
            (true, 0 | 1) => return Ok(count),
            (true, _) => shared -= 1,
            (false, _) => shared = key.len(),
        }
        for Json { json } in rows {
            let cells: Vec<Cell> = serde_json::from_str(&json)?;
            last = key
                .iter()
                .filter_map(|key| Some(cells[columns.iter().position(|column| column == key)?].clone()))
                .collect();
            write(&Line::Row(cells))?;
            count += 1;
        }
    }
}
