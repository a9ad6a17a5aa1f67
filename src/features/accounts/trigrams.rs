//! SQLite's index of the runs of three characters in names and handles. Triggers keep it current.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use crate::store::Sql;

/// More would narrow the search no further.
const MOST_TRIGRAMS: usize = 12;

/// What a name or handle must have, to contain each word of a query.
pub struct Trigrams(String);

impl Trigrams {
    /// `None` if the database has no such index, or no word is long enough.
    pub fn of(sql: &Sql, query: &str) -> Option<Self> {
        let words: Vec<_> = query
            .split(' ')
            .map(|word| word.chars().collect::<Vec<_>>())
            .collect();
        let quoted = |run: &[char]| {
            format!(
                "\"{}\"",
                run.iter().collect::<String>().replace('"', "\"\"")
            )
        };
        let all: Vec<_> = words
            .iter()
            .flat_map(|word| word.windows(3))
            .take(MOST_TRIGRAMS)
            .map(quoted)
            .collect();
        (sql.is_sqlite() && !all.is_empty()).then(|| Self(all.join(" ")))
    }

    /// The next diners past an id who have them all.
    pub fn candidates(
        &self,
        sql: &mut Sql,
        from: i64,
        upward: bool,
        limit: usize,
    ) -> QueryResult<Vec<i64>> {
        let (sign, order) = if upward { ('>', "ASC") } else { ('<', "DESC") };
        let query =
            diesel::dsl::sql::<BigInt>("rowid FROM diner_trigrams WHERE diner_trigrams MATCH ")
                .bind::<Text, _>(&self.0)
                .sql(&format!(" AND rowid {sign} "))
                .bind::<BigInt, _>(from)
                .sql(&format!(" ORDER BY rowid {order} LIMIT {limit}"));
        diesel::select(query).load(sql)
    }
}
