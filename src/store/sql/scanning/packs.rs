//! MySQL has no index that finds part of a word, and is slow to step from row to row. It is quick through one long value.
//! So the words of each 256 ids are also kept as one *pack*, and a search reads the rows only of packs that may match.
//!
//! Every row up to the last pack is in one. A pack without words may match anything, and so may the newest rows, which
//! have no pack yet. So a search is right however far the packing is behind.

use std::collections::BTreeSet;

use diesel::dsl::sql as literal;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Bool, Nullable, Text};

use super::chunk::{Chunk, ID};
use super::{ROWS_PER_CHUNK, Searchable};
use crate::store::sql::conditions::{self, ColumnName, Condition, RawQuery, compare};
use crate::store::sql::dialect::Sql;

const IDS_PER_PACK: i64 = 256;
/// It bounds the time of one statement.
const PACKS_PER_LOOK: i64 = 1024;
const PACKS_PER_CHUNK: usize = 16;
/// Well under the least `max_allowed_packet` that a server has by default. A larger pack is left without words.
const MOST_BYTES: usize = 2 << 20;
const WORDS: ColumnName = ColumnName::qualified("words");

impl Searchable {
    /// Call it in each write that changes the words of these rows, or adds or deletes them.
    /// Their old words are gone at once, as an erasure needs.
    pub fn outdate(&self, sql: &mut Sql, ids: &[impl Copy + Into<i64>]) -> QueryResult<()> {
        if sql.is_sqlite() || ids.is_empty() {
            return Ok(());
        }
        let unpacked = self.first_unpacked(sql)?;
        let packed = ids
            .iter()
            .map(|id| (*id).into())
            .filter(|id| *id < unpacked);
        for pack in packed.map(pack_of).collect::<BTreeSet<_>>() {
            let replace = format!("REPLACE INTO {} VALUES (?, TRUE, NULL)", self.packs);
            statement::<()>(replace, vec![pack]).execute(sql)?;
        }
        Ok(())
    }

    /// A pack that is stale, or else the first that is missing. The newest row's is left, as more will join it.
    pub fn next_to_pack(&self, sql: &mut Sql) -> QueryResult<Option<i64>> {
        if sql.is_sqlite() {
            return Ok(None);
        }
        let Self { table, packs, .. } = self;
        let stale = number(
            sql,
            format!("MIN(id) FROM {packs} WHERE is_stale = TRUE"),
            vec![],
        )?;
        if stale.is_some() {
            return Ok(stale);
        }
        let unpacked = self.first_unpacked(sql)?;
        let first = number(
            sql,
            format!("MIN(id) FROM {table} WHERE id >= ?"),
            vec![unpacked],
        )?;
        let newest = number(sql, format!("MAX(id) FROM {table}"), vec![])?;
        let (first, newest) = (first.map(pack_of), newest.map(pack_of));
        Ok(if first == newest { None } else { first })
    }

    /// Makes one pack, under the write lock. False if there is none to make.
    pub fn pack_next(&self, sql: &mut Sql) -> QueryResult<bool> {
        let Some(pack) = self.next_to_pack(sql)? else {
            return Ok(false);
        };
        let select = format!("SELECT {} FROM {}", self.words, self.table);
        let rows: Vec<String> = ids_in(pack).into_query::<Text>(&select, "").load(sql)?;
        let words = rows.join("\n");
        diesel::sql_query(format!("REPLACE INTO {} VALUES (?, FALSE, ?)", self.packs))
            .bind::<BigInt, _>(pack)
            .bind::<Nullable<Text>, _>(Some(words).filter(|words| words.len() <= MOST_BYTES))
            .execute(sql)?;
        Ok(true)
    }

    /// The next rows past an id that may hold all the words.
    pub(super) fn chunk_by_packs(
        &self,
        sql: &mut Sql,
        words: &[String],
        from: i64,
        upward: bool,
    ) -> QueryResult<Chunk> {
        let unpacked = self.first_unpacked(sql)?;
        let next = from.saturating_add(if upward { 1 } else { -1 });
        if next >= unpacked {
            return self.chunk_of_unpacked(sql, unpacked, from, upward);
        }
        let (past, order, pack_before) = if upward {
            (">", "ASC", pack_of(next) - 1)
        } else {
            ("<", "DESC", pack_of(next) + 1)
        };
        let look = Chunk::of_rows(sql, self.packs, pack_before, upward, PACKS_PER_LOOK)?;
        // Packs that were made since `unpacked` was read are left to the next chunk.
        let known = look.ids.and_also(compare(ID, "<", pack_of(unpacked)));
        let matches = literal::<BigInt>(&format!("id FROM {} WHERE ", self.packs))
            .bind::<Bool, _>(known)
            .sql(" AND COALESCE(")
            .bind::<Bool, _>(conditions::holds_each(WORDS, words))
            .sql(&format!(
                ", TRUE) ORDER BY id {order} LIMIT {PACKS_PER_CHUNK}"
            ));
        let found: Vec<i64> = diesel::select(matches).load(sql)?;

        let last_pack = found.get(PACKS_PER_CHUNK - 1).copied().or(look.edge);
        let edge = if upward {
            let end = last_pack.map_or(unpacked, |pack| (pack + 1) * IDS_PER_PACK);
            Some(end.min(unpacked) - 1)
        } else {
            last_pack.map(|pack| pack * IDS_PER_PACK)
        };
        let in_found = found.into_iter().map(ids_in).reduce(Condition::or_else);
        let ids = in_found.unwrap_or_else(|| conditions::anyone().negated());
        Ok(Chunk {
            ids: ids.and_also(compare(ID, past, from)),
            edge,
        })
    }

    fn chunk_of_unpacked(
        &self,
        sql: &mut Sql,
        unpacked: i64,
        from: i64,
        upward: bool,
    ) -> QueryResult<Chunk> {
        let end = if upward { i64::MAX } else { unpacked };
        let chunk = Chunk::of_rows_until(sql, self.table, from, end, upward, ROWS_PER_CHUNK)?;
        let packs_come_next = !upward && chunk.edge.is_none() && unpacked > 0;
        Ok(if packs_come_next {
            Chunk {
                edge: Some(unpacked),
                ..chunk
            }
        } else {
            chunk
        })
    }

    /// The lowest id past the last pack.
    fn first_unpacked(&self, sql: &mut Sql) -> QueryResult<i64> {
        let last = number(sql, format!("MAX(id) FROM {}", self.packs), vec![])?;
        Ok(last.map_or(0, |pack| (pack + 1) * IDS_PER_PACK))
    }
}

fn pack_of(id: i64) -> i64 {
    id / IDS_PER_PACK
}

fn ids_in(pack: i64) -> Condition {
    let first = pack * IDS_PER_PACK;
    compare(ID, ">=", first).and_also(compare(ID, "<", first + IDS_PER_PACK))
}

fn statement<Row>(text: String, values: Vec<i64>) -> RawQuery<Row> {
    Condition::new(text, values).into_statement()
}

fn number(sql: &mut Sql, selected: String, values: Vec<i64>) -> QueryResult<Option<i64>> {
    statement::<Nullable<BigInt>>(format!("SELECT {selected}"), values).get_result(sql)
}
