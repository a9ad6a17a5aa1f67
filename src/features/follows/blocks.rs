//! Blocks. While one stands, neither diner follows the other.

use diesel::dsl::exists;
use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::summary::Summaries;
use crate::features::accounts::{Diner, summary_cache};
use crate::store::sql::conditions::{among, among_pairs, seek};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{blocks, diners};
use crate::store::{Reader, Sql, Tx};

/// Only stores the row. [`super::parting::block`] also ends the follows.
pub(super) fn add(tx: &mut Tx, diner: DinerId, other: DinerId) -> QueryResult<()> {
    if !has_blocked(tx.sql, diner, other)? {
        let row = (blocks::diner_id.eq(diner), blocks::blocked_id.eq(other));
        diesel::insert_into(blocks::table)
            .values(row)
            .execute(tx.sql)?;
        summary_cache::outdate(tx, diner)?;
        summary_cache::outdate(tx, other)?;
    }
    Ok(())
}

pub fn unblock(tx: &mut Tx, diner: DinerId, other: DinerId) -> Result<()> {
    diesel::delete(blocks::table.find((diner, other))).execute(tx.sql)?;
    Ok(())
}

/// Those of `others` whom the diner has blocked.
pub fn blocked_among(
    sql: &mut Sql,
    diner: DinerId,
    others: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    let mine = blocks::table
        .filter(blocks::diner_id.eq(diner))
        .filter(among(blocks::blocked_id, others));
    each_dialect!(sql, |sql| mine.select(blocks::blocked_id).load(sql))
}

fn has_blocked(sql: &mut Sql, diner: DinerId, other: DinerId) -> QueryResult<bool> {
    each_dialect!(sql, |sql| {
        diesel::select(exists(blocks::table.find((diner, other)))).get_result(sql)
    })
}

/// Those of the pairs in which either has blocked the other, each in both orders.
pub fn standing_between(
    sql: &mut Sql,
    pairs: &[(DinerId, DinerId)],
) -> QueryResult<Vec<(DinerId, DinerId)>> {
    let both_ways = |pairs: &[(DinerId, DinerId)]| {
        pairs
            .iter()
            .flat_map(|&(one, other)| [(one, other), (other, one)])
            .collect::<Vec<_>>()
    };
    let found = blocks::table.filter(among_pairs(
        (blocks::diner_id, blocks::blocked_id),
        &both_ways(pairs),
    ));
    Ok(both_ways(&each_dialect!(sql, |sql| found.load(sql))?))
}

/// Every block that one of the diners has made or met, with that diner first.
pub(super) fn involving(sql: &mut Sql, diners: &[DinerId]) -> QueryResult<Vec<(DinerId, DinerId)>> {
    let mut pairs = blocks::table
        .filter(among(blocks::diner_id, diners))
        .load(sql)?;
    let met = blocks::table
        .filter(among(blocks::blocked_id, diners))
        .select((blocks::blocked_id, blocks::diner_id));
    pairs.append(&mut met.load(sql)?);
    Ok(pairs)
}

/// It includes the suspended, who can be unblocked like anyone else.
pub fn page(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<Diner>> {
    let mine = blocks::table.inner_join(diners::table.on(diners::id.eq(blocks::blocked_id)));
    let mine = mine
        .filter(blocks::diner_id.eq(diner))
        .select(Diner::as_select());
    let rows = seek!(sql, mine, cursor, blocks::blocked_id)?;
    Ok(Page::new(cursor, rows, |blocked: &Diner| {
        Key::of_id(blocked.id())
    }))
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let blocked = blocks::table
        .filter(blocks::diner_id.eq(diner))
        .select(blocks::blocked_id)
        .load(db.sql)?;
    Ok(json!({"blocked": Summaries::handles(db.sql, &blocked)?}))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(blocks::table.filter(blocks::diner_id.eq(diner))).execute(tx.sql)?;
    diesel::delete(blocks::table.filter(blocks::blocked_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
