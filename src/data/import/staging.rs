//! A scratch SQLite file that sorts an import's follows by pair, so that memory stays flat.

use anyhow::Result;
use diesel::connection::{DefaultLoadingMode, SimpleConnection};
use diesel::prelude::*;

use crate::features::follows::graph::Follow;

diesel::table! {
    staged (line) {
        line -> BigInt,
        fan -> BigInt,
        followed -> BigInt,
        is_valid -> Bool,
        is_dated -> Bool,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

pub struct Staging(SqliteConnection);

/// A database on disk that vanishes with its connection.
pub fn scratch_database(schema: &str) -> Result<SqliteConnection> {
    let mut sql = SqliteConnection::establish("")?;
    sql.batch_execute(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -16384; {schema}; BEGIN"
    ))?;
    Ok(sql)
}

impl Staging {
    pub fn new() -> Result<Self> {
        scratch_database(
            "CREATE TABLE staged (line, fan, followed, is_valid, is_dated, created_at, updated_at)",
        )
        .map(Self)
    }

    pub fn add(&mut self, line: u64, follow: &Follow) -> Result<()> {
        let row = (
            (
                staged::line.eq(line as i64),
                staged::fan.eq(follow.fan),
                staged::followed.eq(follow.star),
            ),
            (
                staged::is_valid.eq(follow.is_valid),
                staged::is_dated.eq(follow.is_dated),
            ),
            (
                staged::created_at.eq(follow.created_at),
                staged::updated_at.eq(follow.updated_at),
            ),
        );
        diesel::insert_into(staged::table)
            .values(row)
            .execute(&mut self.0)?;
        Ok(())
    }

    /// Each follow with its line. Of a pair's rows, the one that holds comes first.
    pub fn by_pair(&mut self) -> Result<impl Iterator<Item = QueryResult<(i64, Follow)>>> {
        use staged::{created_at, fan, followed, is_dated, is_valid, line, updated_at};
        let sorted = staged::table.order((
            fan,
            followed,
            is_dated.desc(),
            updated_at.desc(),
            line.desc(),
        ));
        let rows = sorted.select((
            line,
            (fan, followed, is_valid, is_dated, created_at, updated_at),
        ));
        Ok(rows.load_iter::<_, DefaultLoadingMode>(&mut self.0)?)
    }
}
