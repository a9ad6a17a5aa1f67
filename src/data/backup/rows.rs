//! Reads a table's rows in the order of its key, a few at a time.
//!
//! Each value comes as it is stored. MySQL's functions, such as `HEX`, give null for a result that is too long.

use anyhow::Result;
use diesel::deserialize::{self, QueryableByName};
use diesel::prelude::*;
use diesel::row::{Field, NamedRow, Row};
use diesel::sql_types::{BigInt, Binary, Nullable, Text};

use super::Cell;
use crate::store::Sql;
use crate::store::sql::catalogue::TableShape;
use crate::store::sql::dialect::Backend;

/// Each column is selected under the name of its kind.
const INTEGER: &str = "as_integer";
const BYTES: &str = "as_bytes";
const TEXT: &str = "as_text";

struct Cells(Vec<Cell>);

impl QueryableByName<Backend> for Cells {
    fn build<'a>(row: &impl NamedRow<'a, Backend>) -> deserialize::Result<Self> {
        let cell = |place: usize| {
            let field = Row::get(row, place).ok_or("a column is missing")?;
            let cell = match field.field_name() {
                Some(INTEGER) => row
                    .get_value::<Nullable<BigInt>, Option<i64>, _>(place)?
                    .map(Cell::Number),
                Some(BYTES) => row
                    .get_value::<Nullable<Binary>, Option<Vec<u8>>, _>(place)?
                    .map(Cell::of_bytes),
                _ => Some(Cell::Text(row.get_value::<Nullable<Text>, _, _>(place)?)),
            };
            Ok(cell.unwrap_or(Cell::Text(None)))
        };
        let cells: deserialize::Result<_> = (0..row.field_count()).map(cell).collect();
        cells.map(Self)
    }
}

pub(super) fn for_each(
    sql: &mut Sql,
    table: &TableShape,
    at_once: usize,
    mut take: impl FnMut(Vec<Cell>) -> Result<()>,
) -> Result<()> {
    let position = |key: &String| table.columns.iter().position(|column| column == key);
    let key_places: Vec<usize> = table.primary_key.iter().filter_map(position).collect();

    // Both planners seek on `a = ? AND b > ?`, and on `a > ?` once that runs dry.
    let mut after = Vec::new();
    loop {
        let rows = rows_after(sql, table, &after, at_once)?;
        match rows.last() {
            Some(Cells(last)) => {
                after = key_places
                    .iter()
                    .map(|place| last[*place].clone())
                    .collect()
            }
            None if after.len() > 1 => after.truncate(after.len() - 1),
            None => return Ok(()),
        }
        for Cells(row) in rows {
            take(row)?;
        }
    }
}

/// The rows that share all but the last cell of `after`, a start of a key, and come after it.
fn rows_after(
    sql: &mut Sql,
    table: &TableShape,
    after: &[Cell],
    limit: usize,
) -> QueryResult<Vec<Cells>> {
    let with_kind = |column: &String| {
        let kind = if table.integer_columns.contains(column) {
            INTEGER
        } else if table.binary_columns.contains(column) {
            BYTES
        } else {
            TEXT
        };
        format!("`{column}` AS {kind}")
    };
    let columns: Vec<String> = table.columns.iter().map(with_kind).collect();
    let mut conditions = vec!["1 = 1".to_owned()];
    for (place, column) in table.primary_key.iter().take(after.len()).enumerate() {
        let operator = if place + 1 == after.len() { ">" } else { "=" };
        conditions.push(format!("{column} {operator} ?"));
    }
    let text = format!(
        "SELECT {} FROM {} WHERE {} ORDER BY {} LIMIT {limit}",
        columns.join(","),
        table.name,
        conditions.join(" AND "),
        table.primary_key.join(","),
    );
    let mut statement = diesel::sql_query(text).into_boxed();
    for cell in after {
        statement = cell.clone().bind_to(statement);
    }
    statement.load(sql)
}
