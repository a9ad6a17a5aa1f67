//! Blocks. While one stands, neither diner follows the other.

use diesel::dsl::exists;
use diesel::prelude::*;
use serde_json::{Value, json};

use super::graph;
use super::refusal::FollowRefusal;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::notifications::{Event, inbox};
use crate::store::sql::conditions::seek;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::blocks;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

pub fn block(tx: &mut Tx, diner: DinerId, other: DinerId) -> Result<()> {
    if diner == other {
        return Err(FollowRefusal::BlockSelf.into());
    }
    if !has_blocked(tx.sql, diner, other)? {
        let row = (blocks::diner_id.eq(diner), blocks::blocked_id.eq(other));
        diesel::insert_into(blocks::table).values(row).execute(tx.sql)?;
    }
    for (fan, star) in [(diner, other), (other, diner)] {
        graph::unfollow(tx, fan, star)?;
        inbox::retract(tx, star, Event::NewFan(fan))?;
    }
    Ok(())
}

pub fn unblock(tx: &mut Tx, diner: DinerId, other: DinerId) -> Result<()> {
    diesel::delete(blocks::table.find((diner, other))).execute(tx.sql)?;
    Ok(())
}

pub fn has_blocked(sql: &mut Sql, diner: DinerId, other: DinerId) -> QueryResult<bool> {
    each_dialect!(sql, |sql| { diesel::select(exists(blocks::table.find((diner, other)))).get_result(sql) })
}

pub fn stands_between(sql: &mut Sql, one: DinerId, other: DinerId) -> QueryResult<bool> {
    let either = exists(blocks::table.find((one, other))).or(exists(blocks::table.find((other, one))));
    diesel::select(either).get_result(sql)
}

pub fn page(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<DinerSummary>> {
    let mine = blocks::table.filter(blocks::diner_id.eq(diner)).filter(visible(blocks::blocked_id));
    let ids = seek!(sql, mine.select(blocks::blocked_id), cursor, blocks::blocked_id)?;
    let page = Page::new(cursor, ids, |id| Key::of_id(*id));
    Ok(page.with(Summaries::load(sql, page.items.clone())?.in_order(&page.items)))
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let blocked = blocks::table.filter(blocks::diner_id.eq(diner)).select(blocks::blocked_id).load(db.sql)?;
    Ok(json!({"blocked": Summaries::handles(db.sql, &blocked)?}))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(blocks::table.filter(blocks::diner_id.eq(diner))).execute(tx.sql)?;
    diesel::delete(blocks::table.filter(blocks::blocked_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
