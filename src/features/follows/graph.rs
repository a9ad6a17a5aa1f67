//! The `follows` table: one row for each pair, kept through unfollows.

use std::collections::HashMap;

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::{FANS, FOLLOWING};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::invitations;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::sql::conditions::{among, among_pairs, compare};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::{Audience, Status, has_status};
use crate::store::{Sql, Tx};

/// It bounds every intersection.
pub const MAX_FOLLOWS: usize = 10_000;

#[derive(Clone, Copy, Debug, Queryable, Selectable, Insertable)]
#[diesel(table_name = follows, treat_none_as_default_value = false)]
pub struct Follow {
    #[diesel(column_name = diner_id)]
    pub fan: DinerId,
    #[diesel(column_name = follow_diner_id)]
    pub star: DinerId,
    pub is_valid: bool,
    pub is_dated: bool,
    pub created_at: Moment,
    pub updated_at: Moment,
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

pub fn is_following(sql: &mut Sql, fan: DinerId, star: DinerId) -> QueryResult<bool> {
    Ok(stored_rows(sql, &[(fan, star)])?
        .values()
        .any(|row| row.is_valid))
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

pub(super) fn stored_rows(
    sql: &mut Sql,
    pairs: &[(DinerId, DinerId)],
) -> QueryResult<HashMap<(DinerId, DinerId), Follow>> {
    let rows = follows::table.filter(among_pairs(
        (follows::diner_id, follows::follow_diner_id),
        pairs,
    ));
    let rows: Vec<Follow> = each_dialect!(sql, |sql| rows.select(Follow::as_select()).load(sql))?;
    Ok(rows
        .into_iter()
        .map(|row| ((row.fan, row.star), row))
        .collect())
}
