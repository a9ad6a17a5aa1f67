//! `WHERE` conditions that diesel would prepare anew on each call, or would not spell as both planners need.

use std::fmt;
use std::marker::PhantomData;

use diesel::backend::Backend;
use diesel::expression::{TypedExpressionType, ValidGrouping, is_aggregate};
use diesel::prelude::*;
use diesel::query_builder::{AstPass, Query, QueryFragment, QueryId};
use diesel::serialize::ToSql;
use diesel::sql_types::{BigInt, Bool, HasSqlType, Text};

use crate::base::paging::Key;
use crate::store::Sql;

/// The most ids that one statement takes. Callers with more go in chunks.
pub const MAX_IDS: usize = 2048;

/// SQL built only from column names, with values bound to its `?`s. Its statement is cached by text.
#[derive(Clone)]
pub struct Fragment<SqlType, Value = i64> {
    text: String,
    values: Vec<Value>,
    sql_type: PhantomData<SqlType>,
}

/// What a [`Fragment`] can bind.
pub trait Bindable {
    type SqlType;
}

impl Bindable for i64 {
    type SqlType = BigInt;
}

impl Bindable for String {
    type SqlType = Text;
}

pub type Condition = Fragment<Bool>;
/// What stands after `FROM`.
pub type Tables = Fragment<()>;

/// A column of the schema, as a value that can be kept.
#[derive(Clone, Copy)]
pub struct ColumnName(&'static str);

impl ColumnName {
    pub const fn of<C: Column + Copy>(_: C) -> Self {
        Self(C::NAME)
    }

    /// For a name with its table, such as `entries.diner_id`.
    pub const fn qualified(name: &'static str) -> Self {
        Self(name)
    }
}

impl<C: Column> From<C> for ColumnName {
    fn from(_: C) -> Self {
        Self(C::NAME)
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}

impl<SqlType> Fragment<SqlType> {
    /// `text` must hold nothing of a user's. Each `?` in it takes one of `values`.
    pub fn new(text: String, values: Vec<i64>) -> Self {
        Self {
            text,
            values,
            sql_type: PhantomData,
        }
    }

    pub fn within(self, before: &str, after: &str) -> Self {
        Self::new(format!("{before} {}{after}", self.text), self.values)
    }

    pub fn followed_by<Other>(self, other: Fragment<Other>) -> Self {
        self.joined(" ", other)
    }

    /// For text that is a whole statement.
    pub fn into_statement<Row>(self) -> RawQuery<Row> {
        RawQuery(Fragment::new(self.text, self.values))
    }

    fn joined<Other>(mut self, between: &str, other: Fragment<Other>) -> Self {
        self.text.extend([between, &other.text]);
        self.values.extend(other.values);
        self
    }
}

impl Condition {
    /// `rows` is a table with any `WHERE`, and binds nothing.
    pub fn exists(rows: &'static str) -> Self {
        Self::new(format!("EXISTS (SELECT 1 FROM {rows})"), Vec::new())
    }

    pub fn and_also(self, other: Self) -> Self {
        self.joined(" AND ", other)
    }

    pub fn or_else(mut self, other: Self) -> Self {
        self.values.extend(other.values);
        Self::new(format!("({} OR {})", self.text, other.text), self.values)
    }

    pub fn negated(self) -> Self {
        Self::new(format!("NOT ({})", self.text), self.values)
    }

    /// `{select} WHERE {self} {rest}`, for a table that is known only by name.
    pub fn into_query<Row>(self, select: &str, rest: &str) -> RawQuery<Row> {
        self.within(&format!("{select} WHERE"), &format!(" {rest}"))
            .into_statement()
    }
}

/// `column IN (ids)`.
pub fn among(column: impl Into<ColumnName>, ids: &[impl Copy + Into<i64>]) -> Condition {
    // No row has the id 0.
    in_padded_list(column.into(), ids.iter().map(|id| (*id).into()).collect())
}

/// As [`among`], for a column that is never empty. Diesel's `eq_any` would cost MySQL two more round trips.
pub fn among_texts(
    column: impl Into<ColumnName>,
    texts: impl IntoIterator<Item = impl Into<String>>,
) -> Fragment<Bool, String> {
    in_padded_list(column.into(), texts.into_iter().map(Into::into).collect())
}

/// Each of `texts`, of which there must be one, is somewhere in the column.
pub fn holds_each(column: ColumnName, texts: &[String]) -> Fragment<Bool, String> {
    Fragment {
        text: vec![format!("INSTR({column}, ?) > 0"); texts.len()].join(" AND "),
        values: texts.to_vec(),
        sql_type: PhantomData,
    }
}

/// The list has one of a few lengths, so that few statements are prepared.
fn in_padded_list<Value: Clone + Default>(
    column: ColumnName,
    mut values: Vec<Value>,
) -> Fragment<Bool, Value> {
    const LENGTHS: [usize; 7] = [1, 8, 16, 32, 64, 256, MAX_IDS];
    let length = LENGTHS
        .into_iter()
        .find(|length| *length >= values.len())
        .unwrap_or(values.len());
    values.resize(length, Value::default());
    Fragment {
        text: format!("{column} IN (?{})", ",?".repeat(length - 1)),
        values,
        sql_type: PhantomData,
    }
}

/// As [`among`], for the two columns of a key.
pub fn among_pairs(
    columns: (impl Into<ColumnName>, impl Into<ColumnName>),
    pairs: &[(impl Copy + Into<i64>, impl Copy + Into<i64>)],
) -> Condition {
    let length = pairs.len().next_power_of_two();
    let mut values: Vec<_> = pairs
        .iter()
        .flat_map(|&(one, other)| [one.into(), other.into()])
        .collect();
    values.resize(2 * length, 0);
    let pair = format!("{} = ? AND {} = ?", columns.0.into(), columns.1.into());
    Condition::new(format!("({})", vec![pair; length].join(" OR ")), values)
}

/// Several conditions as one column, in which the first has the lowest bit.
pub fn as_bits(conditions: impl IntoIterator<Item = Condition>) -> Fragment<BigInt> {
    let none = Fragment::new("0".to_owned(), Vec::new());
    conditions
        .into_iter()
        .enumerate()
        .fold(none, |bits, (place, condition)| {
            bits.followed_by(
                condition.within("+ CASE WHEN", &format!(" THEN {} ELSE 0 END", 1 << place)),
            )
        })
}

pub fn anyone() -> Condition {
    Condition::new("1 = 1".to_owned(), Vec::new())
}

pub fn compare(column: impl Into<ColumnName>, operator: &'static str, value: i64) -> Condition {
    Condition::new(format!("{} {operator} ?", column.into()), vec![value])
}

/// A comparison that no index can serve, so that the planner keeps to the one that gives the order.
pub fn unindexed(column: impl Into<ColumnName>, operator: &'static str, value: i64) -> Condition {
    Condition::new(format!("{} + 0 {operator} ?", column.into()), vec![value])
}

pub fn unindexed_null(column: impl Into<ColumnName>) -> Condition {
    Condition::new(format!("{} + 0 IS NULL", column.into()), Vec::new())
}

/// Rows whose two columns, as a pair, are above or below `key`. Each planner seeks on only one spelling.
pub fn beyond(
    sql: &Sql,
    columns: (impl Into<ColumnName>, impl Into<ColumnName>),
    key: Key,
    upward: bool,
) -> Condition {
    let (rank, id) = (columns.0.into(), columns.1.into());
    let sign = if upward { '>' } else { '<' };
    if sql.is_sqlite() {
        Condition::new(
            format!("({rank}, {id}) {sign} (?, ?)"),
            vec![key.rank, key.id],
        )
    } else {
        let text = format!("({rank} {sign} ? OR ({rank} = ? AND {id} {sign} ?))");
        Condition::new(text, vec![key.rank, key.rank, key.id])
    }
}

/// Loads the rows that `Page::new` wants for a cursor, in the order of `(rank, id)` or of `id` alone.
macro_rules! seek {
    ($sql:expr, $query:expr, $cursor:expr, ($rank:expr, $id:expr)) => {{
        use $crate::store::sql::conditions::{anyone, beyond};
        let start = $cursor.key().map_or_else(anyone, |key| {
            beyond($sql, ($rank, $id), key, $cursor.is_backward())
        });
        $crate::store::sql::dialect::each_dialect!($sql, |sql| {
            let rows = $query
                .filter(start)
                .limit($crate::base::paging::ROWS_TO_LOAD);
            if $cursor.is_backward() {
                rows.order(($rank, $id)).load(sql)
            } else {
                rows.order(($rank.desc(), $id.desc())).load(sql)
            }
        })
    }};
    ($sql:expr, $query:expr, $cursor:expr, $id:expr) => {{
        let (rows, edge) = (
            $query.limit($crate::base::paging::ROWS_TO_LOAD),
            $cursor.key().map_or(i64::MAX, |key| key.id),
        );
        if $cursor.is_backward() {
            rows.filter($id.gt(edge)).order($id).load($sql)
        } else {
            rows.filter($id.lt(edge)).order($id.desc()).load($sql)
        }
    }};
}
pub(crate) use seek;

impl<SqlType: TypedExpressionType, Value> Expression for Fragment<SqlType, Value> {
    type SqlType = SqlType;
}

impl<Table, SqlType: TypedExpressionType, Value> AppearsOnTable<Table>
    for Fragment<SqlType, Value>
{
}

impl<Table, SqlType: TypedExpressionType, Value> SelectableExpression<Table>
    for Fragment<SqlType, Value>
{
}

impl<Grouping, SqlType, Value> ValidGrouping<Grouping> for Fragment<SqlType, Value> {
    type IsAggregate = is_aggregate::Never;
}

impl<SqlType, Value> QueryId for Fragment<SqlType, Value> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<SqlType, Value, DB> QueryFragment<DB> for Fragment<SqlType, Value>
where
    Value: Bindable + ToSql<Value::SqlType, DB>,
    DB: Backend + HasSqlType<Value::SqlType>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        let mut values = self.values.iter();
        for text in self.text.splitn(self.values.len() + 1, '?') {
            out.push_sql(text);
            if let Some(value) = values.next() {
                out.push_bind_param::<Value::SqlType, _>(value)?;
            }
        }
        Ok(())
    }
}

/// A whole statement. Unlike `diesel::sql_query`, it is prepared only once.
pub struct RawQuery<Row>(pub Fragment<Row>);

impl<Row> Query for RawQuery<Row> {
    type SqlType = Row;
}

impl<Row, Connection> RunQueryDsl<Connection> for RawQuery<Row> {}

impl<Row> QueryId for RawQuery<Row> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<Row, DB: Backend> QueryFragment<DB> for RawQuery<Row>
where
    Fragment<Row>: QueryFragment<DB>,
{
    fn walk_ast<'b>(&'b self, out: AstPass<'_, 'b, DB>) -> QueryResult<()> {
        self.0.walk_ast(out)
    }
}
