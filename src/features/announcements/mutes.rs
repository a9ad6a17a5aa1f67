//! A diner may follow a place and hear none of its announcements.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::conditions::{among, unindexed};
use crate::store::sql::schema::mutes;
use crate::store::{Reader, Sql, Tx};

pub fn set(tx: &mut Tx, diner: DinerId, place: DinerId, is_muted: bool) -> Result<()> {
    diesel::delete(mutes::table.find((diner, place))).execute(tx.sql)?;
    if is_muted {
        diesel::insert_into(mutes::table)
            .values((mutes::diner_id.eq(diner), mutes::place_id.eq(place)))
            .execute(tx.sql)?;
    }
    Ok(())
}

pub fn of_diner(sql: &mut Sql, diner: DinerId) -> QueryResult<Vec<DinerId>> {
    mutes::table
        .filter(mutes::diner_id.eq(diner))
        .select(mutes::place_id)
        .load(sql)
}

/// Those of `fans` who have muted the place.
pub fn among_fans(sql: &mut Sql, place: DinerId, fans: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let theirs = mutes::table.filter(among(mutes::diner_id, fans));
    theirs
        .filter(unindexed(mutes::place_id, "=", place.0))
        .select(mutes::diner_id)
        .load(sql)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(mutes::table.filter(mutes::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let ids = of_diner(db.sql, diner)?;
    Ok(json!({"muted_places": Summaries::handles(db.sql, &ids)?}))
}
