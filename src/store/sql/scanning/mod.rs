//! Looking through a table for rows that hold some words, a chunk at a time, so that a search can stop when time is up.

mod chunk;
mod packs;
mod trigrams;

use diesel::QueryResult;

pub use self::chunk::Chunk;
use self::trigrams::Trigrams;
use super::dialect::Sql;

const ROWS_PER_CHUNK: i64 = 20_000;

/// A table that is searched by parts of its words. Its key is `id`.
pub struct Searchable {
    pub table: &'static str,
    /// All that is searched of a row, in MySQL's SQL.
    pub words: &'static str,
    /// SQLite's index of it, which triggers keep.
    pub trigrams: &'static str,
    /// MySQL's table of its [`packs`].
    pub packs: &'static str,
}

/// One search's way to the rows that may hold its words.
pub struct Scan<'a> {
    of: &'a Searchable,
    way: Way<'a>,
}

enum Way<'a> {
    Trigrams(Trigrams),
    Packs(&'a [String]),
    EveryRow { at_once: i64 },
}

impl Searchable {
    /// The quickest that the database has for these words.
    pub fn scan<'a>(&'a self, sql: &Sql, words: &'a [String]) -> Scan<'a> {
        let way = match Trigrams::of(sql, self.trigrams, words) {
            Some(trigrams) => Way::Trigrams(trigrams),
            None if !sql.is_sqlite() && !words.is_empty() => Way::Packs(words),
            None => return self.scan_every_row(ROWS_PER_CHUNK),
        };
        Scan { of: self, way }
    }

    pub fn scan_every_row(&self, at_once: i64) -> Scan<'_> {
        Scan {
            of: self,
            way: Way::EveryRow { at_once },
        }
    }
}

impl Scan<'_> {
    pub fn chunk_past(&self, sql: &mut Sql, from: i64, upward: bool) -> QueryResult<Chunk> {
        match &self.way {
            Way::Trigrams(trigrams) => trigrams.candidates(sql, from, upward),
            Way::Packs(words) => self.of.chunk_by_packs(sql, words, from, upward),
            Way::EveryRow { at_once } => Chunk::of_rows(sql, self.of.table, from, upward, *at_once),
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
