//! A row of `visits`, and the ways to find some.

use diesel::dsl::count_star;
use diesel::prelude::*;
use serde_json::{Value, json};

use super::cards::card::CardId;
use super::codes::code::PlaceCode;
use crate::base::calendar::Day;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::places::venues::Venues;
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::{among, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::visits;
use crate::store::{Reader, Sql, Tx};

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = visits)]
pub struct Visit {
    pub id: i64,
    pub diner_id: DinerId,
    pub place_id: DinerId,
    pub code: PlaceCode,
    /// On the place's clock. `None` once it is voided.
    pub day: Option<Day>,
    /// When it was scanned, or else when its receipt was printed.
    pub created_at: Moment,
    scanned_at: Option<Moment>,
    pub given_by: DinerId,
    pub is_from_screen: bool,
    /// The card that it stamped.
    pub card_id: Option<CardId>,
}

impl Visit {
    pub fn stamped_at(&self) -> Moment {
        self.scanned_at.unwrap_or(self.created_at)
    }

    pub fn is_void(&self) -> bool {
        self.day.is_none()
    }
}

/// A visit that stands, as the index has it.
#[derive(Clone, Copy, PartialEq, Queryable)]
pub struct VisitDay {
    pub diner: DinerId,
    pub place: DinerId,
    pub day: Day,
}

pub fn days_of(
    sql: &mut Sql,
    diners: &[DinerId],
    first: Day,
    last: Day,
) -> QueryResult<Vec<VisitDay>> {
    let rows = visits::table
        .filter(among(visits::diner_id, diners))
        .filter(visits::day.between(first, last))
        .select((
            visits::diner_id,
            visits::place_id,
            visits::day.assume_not_null(),
        ));
    each_dialect!(sql, |sql| rows.load(sql))
}

pub fn made_by(sql: &mut Sql, codes: &[PlaceCode]) -> QueryResult<Vec<Visit>> {
    if codes.is_empty() {
        return Ok(Vec::new());
    }
    visits::table
        .filter(among(visits::code, codes))
        .select(Visit::as_select())
        .load(sql)
}

/// The newest first.
pub fn page(sql: &mut Sql, place: DinerId, cursor: Cursor) -> QueryResult<Page<Visit>> {
    let its_own = visits::table.filter(visits::place_id.eq(place));
    let rows = seek!(
        sql,
        its_own.select(Visit::as_select()),
        cursor,
        (visits::created_at, visits::id)
    )?;
    Ok(Page::new(cursor, rows, |visit: &Visit| {
        Key::new(visit.created_at, visit.id)
    }))
}

/// How many of one person's codes were spent.
#[derive(Queryable)]
pub struct Given {
    pub by: DinerId,
    pub is_from_screen: bool,
    pub count: i64,
}

/// Voided visits count too. Those who gave most come first.
pub fn given_since(sql: &mut Sql, place: DinerId, since: Moment) -> QueryResult<Vec<Given>> {
    visits::table
        .filter(visits::place_id.eq(place))
        .filter(visits::created_at.ge(since))
        .group_by((visits::given_by, visits::is_from_screen))
        .select((visits::given_by, visits::is_from_screen, count_star()))
        .order(count_star().desc())
        .load(sql)
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows: Vec<Visit> = visits::table
        .filter(visits::diner_id.eq(diner))
        .filter(unindexed(visits::id, ">", after.map_or(0, |key| key.id)))
        .order(visits::id)
        .limit(ROWS_AT_ONCE)
        .select(Visit::as_select())
        .load(db.sql)?;
    let venues = Venues::load(db.sql, rows.iter().map(|visit| visit.place_id))?;
    let to_item = |visit: &Visit| {
        let place = venues
            .get(visit.place_id)
            .map(|venue| &venue.summary.handle);
        let json =
            json!({"place": place, "at": visit.created_at.timestamp(), "is_void": visit.is_void()});
        (Key::of_id(visit.id), json)
    };
    Ok(rows.iter().map(to_item).collect())
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let theirs = visits::table.filter(visits::diner_id.eq(diner));
    let ids: Vec<i64> = theirs.select(visits::id).limit(1000).load(tx.sql)?;
    diesel::delete(visits::table.filter(among(visits::id, &ids))).execute(tx.sql)?;
    Ok(!ids.is_empty())
}
