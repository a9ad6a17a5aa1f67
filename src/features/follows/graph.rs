//! The `follows` table: one row for each pair, kept through unfollows.

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::changes::{self, FollowChange};
use super::{FANS, FOLLOWING};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::invitations;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::sql::batch;
use crate::store::sql::conditions::{among, compare};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::{Audience, Status, has_status};
use crate::store::{Sql, Tx};

/// It bounds every intersection.
pub const MAX_FOLLOWS: usize = 10_000;

/// Says whether anything changed. `star` must be a visible diner.
pub fn follow(tx: &mut Tx, fan: DinerId, star: DinerId) -> Result<bool> {
    batch::only(changes::apply(
        tx,
        &[FollowChange {
            fan,
            star,
            is_following: true,
        }],
    )?)
}

pub fn remove_fan(tx: &mut Tx, star: DinerId, fan: DinerId) -> Result<()> {
    batch::only(changes::apply(
        tx,
        &[FollowChange {
            fan,
            star,
            is_following: false,
        }],
    )?)?;
    tx.announce(&[Event::FanRemoved { fan, star }])
}

/// Suspended diners whom `fan` still follows. They are in no list.
pub fn suspended_followees(sql: &mut Sql, fan: DinerId) -> QueryResult<Vec<DinerSummary>> {
    let followed = live_follows_of(fan).select(follows::follow_diner_id);
    let mut hidden: Vec<DinerId> = followed
        .filter(has_status(follows::follow_diner_id, Status::Suspended))
        .limit(100)
        .load(sql)?;
    let never_seen = invitations::unaccepted_among(sql, &hidden)?;
    hidden.retain(|id| !never_seen.contains(id));
    Ok(Summaries::load_for(Audience::Admins, sql, hidden.clone())?.in_order(&hidden))
}

/// It counts hidden diners too, and costs less than a round trip to Redis.
pub fn count_follows_up_to(sql: &mut Sql, fan: DinerId, most: i64) -> QueryResult<i64> {
    let live = compare(follows::diner_id, "=", fan.0).and_also(compare(follows::is_valid, "=", 1));
    let count = live.into_query::<BigInt>(
        "SELECT COUNT(*) FROM (SELECT 1 FROM follows",
        &format!("LIMIT {most}) live"),
    );
    each_dialect!(sql, |sql| count.get_result(sql))
}

/// Those of `diners` who follow `star`.
pub fn fans_among(sql: &mut Sql, star: DinerId, diners: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let rows = changes::stored_rows(sql, &Vec::from_iter(diners.iter().map(|fan| (*fan, star))))?;
    Ok(rows
        .into_values()
        .filter(|row| row.is_valid)
        .map(|row| row.fan)
        .collect())
}

/// Erases a batch of a deleted diner's rows, in both directions, and says whether it found any.
pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    const BATCH: i64 = 1000;
    let outgoing = follows::table.filter(follows::diner_id.eq(diner));
    let stars: Vec<DinerId> = outgoing
        .select(follows::follow_diner_id)
        .limit(BATCH)
        .load(tx.sql)?;
    diesel::delete(outgoing.filter(among(follows::follow_diner_id, &stars))).execute(tx.sql)?;
    tx.sets.remove(FOLLOWING.of(diner), &stars);

    let incoming = follows::table.filter(follows::follow_diner_id.eq(diner));
    let fans: Vec<DinerId> = incoming
        .select(follows::diner_id)
        .limit(BATCH)
        .load(tx.sql)?;
    diesel::delete(incoming.filter(among(follows::diner_id, &fans))).execute(tx.sql)?;
    tx.sets.remove(FANS.of(diner), &fans);
    for fan in &fans {
        tx.sets.remove(FOLLOWING.of(*fan), &[diner]);
    }
    Ok(!stars.is_empty() || !fans.is_empty())
}

#[diesel::dsl::auto_type]
fn live_follows_of(fan: DinerId) -> _ {
    follows::table
        .filter(follows::diner_id.eq(fan))
        .filter(follows::is_valid.eq(true))
}
