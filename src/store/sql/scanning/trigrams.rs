use diesel::prelude::*;
use diesel::sql_types::{BigInt, Text};

use super::chunk::{Chunk, ID};
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::Sql;

/// More would narrow the search no further.
const MOST_TRIGRAMS: usize = 12;
const CANDIDATES_AT_ONCE: usize = 64;

/// What a row must have in one of SQLite's indexes of runs of three characters, to hold each of some words.
pub struct Trigrams {
    index: &'static str,
    query: String,
}

impl Trigrams {
    /// `None` if the database has no such index, or no word is long enough.
    pub fn of(sql: &Sql, index: &'static str, words: &[String]) -> Option<Self> {
        let words: Vec<Vec<char>> = words.iter().map(|word| word.chars().collect()).collect();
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
        (sql.is_sqlite() && !all.is_empty()).then(|| Self {
            index,
            query: all.join(" "),
        })
    }

    /// The next rows past an id that have them all.
    pub fn candidates(&self, sql: &mut Sql, from: i64, upward: bool) -> QueryResult<Chunk> {
        let (index, (sign, order)) = (
            self.index,
            if upward { ('>', "ASC") } else { ('<', "DESC") },
        );
        let query = diesel::dsl::sql::<BigInt>(&format!("rowid FROM {index} WHERE {index} MATCH "))
            .bind::<Text, _>(&self.query)
            .sql(&format!(" AND rowid {sign} "))
            .bind::<BigInt, _>(from)
            .sql(&format!(
                " ORDER BY rowid {order} LIMIT {CANDIDATES_AT_ONCE}"
            ));
        let ids: Vec<i64> = diesel::select(query).load(sql)?;
        Ok(Chunk {
            edge: ids.get(CANDIDATES_AT_ONCE - 1).copied(),
            ids: among(ID, &ids),
        })
    }
}
