//! Looking through a table for rows that hold some words, a chunk at a time, so that a search can stop when time is up.

mod chunk;
mod trigrams;

use diesel::QueryResult;

pub use self::chunk::Chunk;
use self::trigrams::Trigrams;
use super::dialect::Sql;

const ROWS_PER_CHUNK: i64 = 20_000;

/// A table that is searched by parts of its words. Its key is `id`.
pub struct Searchable {
    pub table: &'static str,
    /// SQLite's index of it, which triggers keep.
    pub trigrams: &'static str,
}

/// One search's way to the rows that may hold its words.
pub struct Scan {
    table: &'static str,
    way: Way,
}

enum Way {
    Trigrams(Trigrams),
    EveryRow { at_once: i64 },
}

impl Searchable {
    /// The quickest that the database has for these words.
    pub fn scan(&self, sql: &Sql, words: &[String]) -> Scan {
        match Trigrams::of(sql, self.trigrams, words) {
            Some(trigrams) => Scan {
                table: self.table,
                way: Way::Trigrams(trigrams),
            },
            None => self.scan_every_row(ROWS_PER_CHUNK),
        }
    }

    pub fn scan_every_row(&self, at_once: i64) -> Scan {
        Scan {
            table: self.table,
            way: Way::EveryRow { at_once },
        }
    }
}

impl Scan {
    pub fn chunk_past(&self, sql: &mut Sql, from: i64, upward: bool) -> QueryResult<Chunk> {
        match &self.way {
            Way::Trigrams(trigrams) => trigrams.candidates(sql, from, upward),
            Way::EveryRow { at_once } => Chunk::of_rows(sql, self.table, from, upward, *at_once),
        }
    }
}

/// A pattern for `LIKE`, with `!` as its escape.
pub fn anywhere(text: &str) -> String {
    format!(
        "%{}%",
        text.replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_")
    )
}
