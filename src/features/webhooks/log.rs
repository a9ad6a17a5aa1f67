//! The last 30 days of events. Writes take turns, so an event never appears before one that has been read.

use diesel::dsl::max;
use diesel::prelude::*;
use jiff::SignedDuration;

use super::kind::EventKind;
use crate::base::calendar::Day;
use crate::base::clock::{Moment, days};
use crate::base::error::{Reason, Refusal, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::services::site_settings;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::events;
use crate::store::{Sql, Tx};

pub const LIFETIME: SignedDuration = days(30);
const PRUNED_THROUGH: &str = "events_pruned_through";
const ROWS_AT_ONCE: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Queryable, Selectable, Insertable)]
#[diesel(table_name = events, treat_none_as_default_value = false)]
pub struct Happening {
    pub kind: EventKind,
    pub diner_id: Option<DinerId>,
    /// It may be a person who hosts a lottery.
    pub place_id: Option<DinerId>,
    pub lottery_id: Option<LotteryId>,
    pub day: Option<Day>,
}

#[derive(Clone, Copy, Queryable, Selectable)]
#[diesel(table_name = events)]
pub struct LoggedEvent {
    pub id: i64,
    pub created_at: Moment,
    #[diesel(embed)]
    pub what: Happening,
}

/// A program has been away for so long that it has missed some.
#[derive(Debug)]
pub struct EventsGone;

impl Refusal for EventsGone {
    fn reason(&self) -> Reason {
        Reason::Conflict(message("refused-events-gone"))
    }
}

pub fn append(tx: &mut Tx, happenings: &[Happening]) -> QueryResult<()> {
    let now = tx.now;
    let first_id = now.0.max(newest_id(tx.sql)? + 1);
    let numbered: Vec<_> = (first_id..).zip(happenings).collect();
    for some in numbered.chunks(ROWS_AT_ONCE) {
        let row = |&(id, what): &(i64, _)| (events::id.eq(id), events::created_at.eq(now), what);
        let rows: Vec<(_, _, &Happening)> = some.iter().map(row).collect();
        store_rows!(tx.sql, diesel::insert_into(events::table), rows)?;
    }
    Ok(())
}

/// 0 if there is none.
pub fn newest_id(sql: &mut Sql) -> QueryResult<i64> {
    let newest = events::table.select(max(events::id));
    let newest: Option<i64> = each_dialect!(sql, |sql| newest.get_result(sql))?;
    Ok(newest.unwrap_or(0))
}

/// The oldest first.
pub fn after(sql: &mut Sql, id: i64, limit: usize) -> QueryResult<Vec<LoggedEvent>> {
    events::table
        .filter(events::id.gt(id))
        .order(events::id)
        .limit(limit as i64)
        .select(LoggedEvent::as_select())
        .load(sql)
}

/// Call it after reading the events past `id`, so that none can be pruned in between.
pub fn ensure_none_pruned_after(sql: &mut Sql, id: i64) -> Result<()> {
    let through = site_settings::get(sql, PRUNED_THROUGH)?;
    match through.and_then(|through| through.parse::<i64>().ok()) {
        Some(through) if id < through => Err(EventsGone.into()),
        _ => Ok(()),
    }
}

pub fn by_id(sql: &mut Sql, ids: &[i64]) -> QueryResult<Vec<LoggedEvent>> {
    let rows = events::table.filter(among(events::id, ids));
    rows.select(LoggedEvent::as_select()).load(sql)
}

/// Their deliveries go with them.
pub(super) fn prune(tx: &mut Tx) -> Result<usize> {
    let cutoff = tx.now - LIFETIME;
    let old = events::table
        .filter(events::id.lt(cutoff.0))
        .order(events::id)
        .limit(ROWS_AT_ONCE as i64);
    let ids: Vec<i64> = old.select(events::id).load(tx.sql)?;
    let Some(last) = ids.last() else {
        return Ok(0);
    };
    site_settings::set(tx, PRUNED_THROUGH, &last.to_string())?;
    Ok(diesel::delete(events::table.filter(events::id.le(last))).execute(tx.sql)?)
}

/// Their deliveries go with them.
pub(super) fn erase_about(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(events::table.filter(events::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
