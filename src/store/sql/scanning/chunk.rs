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
    pub fn of_rows(
        sql: &mut Sql,
        table: &str,
        from: i64,
        upward: bool,
        rows: i64,
    ) -> QueryResult<Self> {
        let (past, up_to, order) = if upward {
            (">", "<=", "ASC")
        } else {
            ("<", ">=", "DESC")
        };
        let rest = format!("ORDER BY id {order} LIMIT 1 OFFSET {rows}");
        let edge = compare(ID, past, from)
            .into_query::<BigInt>(&format!("SELECT id FROM {table}"), &rest)
            .get_result(sql)
            .optional()?;
        let end = edge.unwrap_or(if upward { i64::MAX } else { 0 });
        Ok(Self {
            ids: compare(ID, past, from).and_also(compare(ID, up_to, end)),
            edge,
        })
    }
}
