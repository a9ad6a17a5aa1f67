use diesel::prelude::*;
use diesel::sql_types::BigInt;

use crate::store::sql::conditions::{ColumnName, Condition, compare};
use crate::store::sql::dialect::Sql;

pub(super) const ID: ColumnName = ColumnName::qualified("id");

/// The next rows to look through.
pub struct Chunk {
    pub ids: Condition,
    /// The last of them, unless the table ends here.
    pub edge: Option<i64>,
}

impl Chunk {
    pub(super) fn of_rows(
        sql: &mut Sql,
        table: &str,
        from: i64,
        upward: bool,
        rows: i64,
    ) -> QueryResult<Self> {
        let end = if upward { i64::MAX } else { 0 };
        Self::of_rows_until(sql, table, from, end, upward, rows)
    }

    /// As if the table ended with the id `end`.
    pub(super) fn of_rows_until(
        sql: &mut Sql,
        table: &str,
        from: i64,
        end: i64,
        upward: bool,
        rows: i64,
    ) -> QueryResult<Self> {
        let (past, up_to, order) = if upward {
            (">", "<=", "ASC")
        } else {
            ("<", ">=", "DESC")
        };
        let until = |end| compare(ID, past, from).and_also(compare(ID, up_to, end));
        let rest = format!("ORDER BY id {order} LIMIT 1 OFFSET {rows}");
        let edge = until(end)
            .into_query::<BigInt>(&format!("SELECT id FROM {table}"), &rest)
            .get_result(sql)
            .optional()?;
        Ok(Self {
            ids: until(edge.unwrap_or(end)),
            edge,
        })
    }
}
