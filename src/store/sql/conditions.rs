//! `WHERE` conditions that diesel would prepare anew on each call, or would not spell as both planners need.

use diesel::backend::Backend;
use diesel::expression::{ValidGrouping, is_aggregate};
use diesel::prelude::*;
use diesel::query_builder::{AstPass, QueryFragment, QueryId};
use diesel::serialize::ToSql;
use diesel::sql_types::{BigInt, Bool, HasSqlType};

use crate::base::paging::Key;
use crate::store::Sql;

/// The most ids that one statement takes. Callers with more go in chunks.
pub const MAX_IDS: usize = 2048;

/// SQL built only from column names, with integers bound to its `?`s. Its statement is cached by text.
pub struct Condition {
    text: String,
    values: Vec<i64>,
}

/// `column IN (ids)`, padded to one of a few lengths so that few statements are prepared.
pub fn among<C: Column>(_: C, ids: &[impl Copy + Into<i64>]) -> Condition {
    let length =
        [1, 8, 16, 32, 256, MAX_IDS].into_iter().find(|length| *length >= ids.len()).unwrap_or(ids.len());
    // No row has the id 0.
    let values = ids.iter().map(|id| (*id).into()).chain(std::iter::repeat(0)).take(length).collect();
    Condition { text: format!("{} IN (?{})", C::NAME, ",?".repeat(length - 1)), values }
}

pub fn anyone() -> Condition {
    Condition { text: "1 = 1".to_owned(), values: Vec::new() }
}

/// A comparison that no index can serve, so that the planner keeps to the one that gives the order.
pub fn unindexed<C: Column>(_: C, operator: &'static str, value: i64) -> Condition {
    Condition { text: format!("{} + 0 {operator} ?", C::NAME), values: vec![value] }
}

/// The one rule of who is seen: the diner in `column` is neither suspended nor deleted.
pub fn visible<C: Column>(_: C) -> Condition {
    // A scalar subquery stays one look-up a row; MySQL would turn NOT EXISTS into a join of its own choosing.
    let text = format!("COALESCE((SELECT status FROM diners seen WHERE seen.id = {}), 0) = 0", C::NAME);
    Condition { text, values: Vec::new() }
}

/// As [`visible`], but cheaper over many rows: it lists the hidden diners once.
pub fn visible_in_bulk<C: Column>(_: C) -> Condition {
    Condition {
        text: format!("{} NOT IN (SELECT id FROM diners WHERE status > 0)", C::NAME),
        values: Vec::new(),
    }
}

/// Rows whose two columns, as a pair, are above or below `key`. Each planner seeks on only one spelling.
pub fn beyond<R: Column, I: Column>(sql: &Sql, _: (R, I), key: Key, upward: bool) -> Condition {
    let (rank, id, sign) = (R::NAME, I::NAME, if upward { '>' } else { '<' });
    if sql.is_sqlite() {
        Condition { text: format!("({rank}, {id}) {sign} (?, ?)"), values: vec![key.rank, key.id] }
    } else {
        let text = format!("({rank} {sign} ? OR ({rank} = ? AND {id} {sign} ?))");
        Condition { text, values: vec![key.rank, key.rank, key.id] }
    }
}

/// Loads the rows that `Page::new` wants for a cursor, in the order of `(rank, id)` or of `id` alone.
macro_rules! seek {
    ($sql:expr, $query:expr, $cursor:expr, ($rank:expr, $id:expr)) => {{
        use $crate::store::sql::conditions::{anyone, beyond};
        let start =
            $cursor.key().map_or_else(anyone, |key| beyond($sql, ($rank, $id), key, $cursor.is_backward()));
        $crate::store::sql::dialect::each_dialect!($sql, |sql| {
            let rows = $query.filter(start).limit($crate::base::paging::ROWS_TO_LOAD);
            if $cursor.is_backward() {
                rows.order(($rank, $id)).load(sql)
            } else {
                rows.order(($rank.desc(), $id.desc())).load(sql)
            }
        })
    }};
    ($sql:expr, $query:expr, $cursor:expr, $id:expr) => {{
        let (rows, edge) =
            ($query.limit($crate::base::paging::ROWS_TO_LOAD), $cursor.key().map_or(i64::MAX, |key| key.id));
        if $cursor.is_backward() {
            rows.filter($id.gt(edge)).order($id).load($sql)
        } else {
            rows.filter($id.lt(edge)).order($id.desc()).load($sql)
        }
    }};
}
pub(crate) use seek;

impl Expression for Condition {
    type SqlType = Bool;
}

impl<Table> AppearsOnTable<Table> for Condition {}

impl<Grouping> ValidGrouping<Grouping> for Condition {
    type IsAggregate = is_aggregate::Never;
}

impl QueryId for Condition {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<DB: Backend + HasSqlType<BigInt>> QueryFragment<DB> for Condition
where
    i64: ToSql<BigInt, DB>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        let mut values = self.values.iter();
        for text in self.text.split('?') {
            out.push_sql(text);
            if let Some(value) = values.next() {
                out.push_bind_param::<BigInt, _>(value)?;
            }
        }
        Ok(())
    }
}
