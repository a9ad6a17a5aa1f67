//! The `fan_requests` table. A request is no follow, so it is in no set, count, list or feed.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::summary::Summaries;
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::{among, among_pairs, seek};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::fan_requests;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

pub(super) fn add(tx: &mut Tx, fan: DinerId, star: DinerId) -> Result<()> {
    let row = (
        fan_requests::star_id.eq(star),
        fan_requests::fan_id.eq(fan),
        fan_requests::created_at.eq(tx.now),
    );
    if each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(
        fan_requests::table
    )
    .values(row)
    .execute(sql))?
        > 0
    {
        tx.announce(&[Event::FanRequested { fan, star }])?;
    }
    Ok(())
}

/// Takes pairs of a fan and a star, and gives those for which there was a request.
pub(super) fn end(tx: &mut Tx, pairs: &[(DinerId, DinerId)]) -> Result<Vec<(DinerId, DinerId)>> {
    if pairs.is_empty() {
        return Ok(Vec::new());
    }
    let columns = (fan_requests::fan_id, fan_requests::star_id);
    let rows = || fan_requests::table.filter(among_pairs(columns, pairs));
    let found: Vec<(DinerId, DinerId)> = rows().select(columns).load(tx.sql)?;
    if !found.is_empty() {
        diesel::delete(rows()).execute(tx.sql)?;
        let to_event = |&(fan, star): &(DinerId, DinerId)| Event::FanRequestEnded { fan, star };
        tx.announce(&found.iter().map(to_event).collect::<Vec<_>>())?;
    }
    Ok(found)
}

/// Those of `stars` whom the fan has asked.
pub fn asked_among(sql: &mut Sql, fan: DinerId, stars: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    if stars.is_empty() {
        return Ok(Vec::new());
    }
    let asked = fan_requests::table
        .filter(fan_requests::fan_id.eq(fan))
        .filter(among(fan_requests::star_id, stars));
    asked.select(fan_requests::star_id).load(sql)
}

/// The newest first.
pub fn page(sql: &mut Sql, star: DinerId, cursor: Cursor) -> QueryResult<Page<DinerId>> {
    let hers = fan_requests::table
        .filter(fan_requests::star_id.eq(star))
        .filter(visible(fan_requests::fan_id))
        .select((fan_requests::created_at, fan_requests::fan_id));
    let rows: Vec<(Moment, DinerId)> = seek!(
        sql,
        hers,
        cursor,
        (fan_requests::created_at, fan_requests::fan_id)
    )?;
    Ok(Page::new(cursor, rows, |(at, fan)| Key::new(*at, *fan)).map(|(_, fan)| fan))
}

/// Hidden diners too.
pub(super) fn oldest(sql: &mut Sql, star: DinerId, limit: usize) -> QueryResult<Vec<DinerId>> {
    let hers = fan_requests::table.filter(fan_requests::star_id.eq(star));
    hers.order(fan_requests::created_at)
        .limit(limit as i64)
        .select(fan_requests::fan_id)
        .load(sql)
}

pub fn export_made(
    db: &mut Reader,
    diner: DinerId,
    after: Option<Key>,
) -> Result<Vec<(Key, Value)>> {
    let stars = fan_requests::table
        .filter(fan_requests::fan_id.eq(diner))
        .filter(fan_requests::star_id.gt(after.map_or(0, |key| key.id)))
        .filter(visible(fan_requests::star_id))
        .order(fan_requests::star_id)
        .limit(ROWS_AT_ONCE)
        .select(fan_requests::star_id)
        .load(db.sql)?;
    to_items(db, stars)
}

pub fn export_received(
    db: &mut Reader,
    diner: DinerId,
    after: Option<Key>,
) -> Result<Vec<(Key, Value)>> {
    let cursor = Cursor {
        after,
        before: None,
    };
    let hers = fan_requests::table
        .filter(fan_requests::star_id.eq(diner))
        .filter(visible(fan_requests::fan_id))
        .select(fan_requests::fan_id);
    let fans = seek!(db.sql, hers, cursor, fan_requests::fan_id)?;
    to_items(db, fans)
}

fn to_items(db: &mut Reader, ids: Vec<DinerId>) -> Result<Vec<(Key, Value)>> {
    let summaries = Summaries::load(db.sql, ids.clone())?.in_order(&ids);
    Ok(summaries
        .into_iter()
        .map(|summary| (Key::of_id(summary.id), json!(summary.handle)))
        .collect())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(fan_requests::table.filter(fan_requests::fan_id.eq(diner))).execute(tx.sql)?;
    diesel::delete(fan_requests::table.filter(fan_requests::star_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
