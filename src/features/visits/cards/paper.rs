//! Stamps from paper cards. They count as if from visits to a place, and are no visits.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::card;
use super::stamping::{self, Stamp};
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::services::audit::{self, Actor};
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::listed_stamps;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

pub const MOST_AT_ONCE: u32 = 100;

/// By hand, for a diner who is here.
pub fn add(
    tx: &mut Tx,
    diner: DinerId,
    place: &DinerSummary,
    count: i16,
    actor: Actor,
) -> Result<()> {
    let member = diner::get(tx.sql, diner)?;
    member.ensure_person()?;
    if !member.is_active() {
        return Err(Error::invalid(
            "stamps",
            message("problem-stamps-for-hidden"),
        ));
    }
    if !card::running(tx.sql)?
        .iter()
        .any(|card| card.is_running_at(place.id))
    {
        return Err(Error::invalid("stamps", message("problem-on-no-card")));
    }
    stamp_in_rounds(
        tx,
        &[(
            Stamp {
                diner,
                place: place.id,
            },
            count,
        )],
    )?;
    audit::act("audit-stamps-added")
        .on_diner(diner)
        .because(&format!("{count} @{}", place.handle))
        .record(tx, actor)
}

/// What a list says of one member.
#[derive(Clone, Copy)]
pub struct Listed {
    pub place: DinerId,
    pub count: i16,
}

#[derive(Clone, Copy, Queryable, Insertable)]
#[diesel(table_name = listed_stamps, treat_none_as_default_value = false)]
struct ListedRow {
    diner_id: DinerId,
    place_id: DinerId,
    listed: i16,
    given: i16,
}

/// Those of whom the list has more stamps than any earlier one had, so that a list can be imported twice.
pub fn news_among(sql: &mut Sql, members: &[(DinerId, Listed)]) -> QueryResult<Vec<DinerId>> {
    Ok(raised_rows(sql, members)?
        .iter()
        .map(|row| row.diner_id)
        .collect())
}

pub fn import(tx: &mut Tx, members: &[(DinerId, Listed)]) -> Result<()> {
    let rows = raised_rows(tx.sql, members)?;
    if rows.is_empty() {
        return Ok(());
    }
    store(tx, &rows)?;
    let total: i64 = rows
        .iter()
        .map(|row| i64::from(row.listed - row.given))
        .sum();
    audit::act("audit-stamps-imported")
        .because(&total.to_string())
        .record(tx, None)?;
    give_what_waits(tx, &rows.iter().map(|row| row.diner_id).collect::<Vec<_>>())
}

fn raised_rows(sql: &mut Sql, members: &[(DinerId, Listed)]) -> QueryResult<Vec<ListedRow>> {
    let ids: Vec<_> = members.iter().map(|(diner, _)| *diner).collect();
    let stored: Vec<ListedRow> = listed_stamps::table
        .filter(among(listed_stamps::diner_id, &ids))
        .load(sql)?;
    let mut raised: Vec<ListedRow> = Vec::new();
    for &(diner_id, Listed { place, count }) in members {
        let earlier = stored.iter().find(|row| row.diner_id == diner_id);
        let is_repeat = raised.iter().any(|row| row.diner_id == diner_id);
        if !is_repeat && count > earlier.map_or(0, |row| row.listed) {
            let given = earlier.map_or(0, |row| row.given);
            raised.push(ListedRow {
                diner_id,
                place_id: place,
                listed: count,
                given,
            });
        }
    }
    Ok(raised)
}

fn store(tx: &mut Tx, rows: &[ListedRow]) -> QueryResult<()> {
    store_rows!(tx.sql, diesel::replace_into(listed_stamps::table), rows)?;
    Ok(())
}

/// An invited member's stamps wait, or a reward could expire before she has seen it.
fn give_what_waits(tx: &mut Tx, diners: &[DinerId]) -> Result<()> {
    let mut rows: Vec<ListedRow> = listed_stamps::table
        .filter(among(listed_stamps::diner_id, diners))
        .filter(listed_stamps::given.lt(listed_stamps::listed))
        .filter(visible(listed_stamps::diner_id))
        .load(tx.sql)?;
    if rows.is_empty() {
        return Ok(());
    }
    let (running, mut owed) = (card::running(tx.sql)?, Vec::new());
    for row in &mut rows {
        // Her card has ended meanwhile. The same list can then be imported again for the next.
        if !running.iter().any(|card| card.is_running_at(row.place_id)) {
            row.listed = row.given;
        }
        owed.push((
            Stamp {
                diner: row.diner_id,
                place: row.place_id,
            },
            row.listed - row.given,
        ));
        row.given = row.listed;
    }
    store(tx, &rows)?;
    stamp_in_rounds(tx, &owed)
}

/// Each round gives one stamp to everyone who is still owed one.
fn stamp_in_rounds(tx: &mut Tx, owed: &[(Stamp, i16)]) -> Result<()> {
    for round in 0..owed.iter().map(|(_, count)| *count).max().unwrap_or(0) {
        let still_owed = owed.iter().filter(|(_, count)| *count > round);
        stamping::stamp_all(tx, &still_owed.map(|(stamp, _)| *stamp).collect::<Vec<_>>())?;
    }
    Ok(())
}

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        match *event {
            Event::VisibilityChanged {
                diner,
                is_visible: true,
            } => give_what_waits(tx, &[diner])?,
            Event::RecordClaimed { record, by } => {
                if let Some(row) = of(tx.sql, record)? {
                    import(
                        tx,
                        &[(
                            by,
                            Listed {
                                place: row.place_id,
                                count: row.listed,
                            },
                        )],
                    )?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn of(sql: &mut Sql, diner: DinerId) -> QueryResult<Option<ListedRow>> {
    listed_stamps::table.find(diner).first(sql).optional()
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    Ok(json!({"stamps_on_the_member_list": of(db.sql, diner)?.map(|row| row.listed)}))
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(listed_stamps::table.find(diner)).execute(tx.sql)?;
    Ok(())
}
