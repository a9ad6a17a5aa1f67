//! Follows by the thousand, for imports, exports and the index. They obey the same rules, and notify nobody.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;

use super::graph::MAX_FOLLOWS;
use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::features::accounts::Status;
use crate::store::index::sets::Set;
use crate::store::sql::conditions::{among, beyond, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{blocks, diners, follows};
use crate::store::{Sql, Tx};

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Apply,
    /// The site already has this, or something newer.
    Unchanged,
    Blocked,
    OverLimit,
}

impl Follow {
    fn supersedes(&self, stored: &Self) -> bool {
        match (self.is_dated, stored.is_dated) {
            (true, true) => self.updated_at > stored.updated_at,
            (true, false) => true,
            // A row with no date never undoes what a diner is known to have done.
            (false, true) => false,
            (false, false) => self.is_valid != stored.is_valid,
        }
    }
}

/// What would become of each of a batch of distinct pairs. `unwritten` counts follows that a dry run has
/// already allowed each fan.
pub fn judge(
    sql: &mut Sql,
    batch: &[Follow],
    unwritten: &HashMap<DinerId, usize>,
) -> QueryResult<Vec<Verdict>> {
    let fans = fans_in(batch);
    let stored = follows::table
        .filter(among(follows::diner_id, &fans))
        .select(Follow::as_select())
        .load::<Follow>(sql)?;
    let mut following = unwritten.clone();
    for follow in stored.iter().filter(|follow| follow.is_valid) {
        *following.entry(follow.fan).or_default() += 1;
    }
    let stored: HashMap<_, _> =
        stored.into_iter().map(|follow| ((follow.fan, follow.star), follow)).collect();
    let mut blocked: HashSet<(DinerId, DinerId)> = HashSet::new();
    blocked.extend(blocks::table.filter(among(blocks::diner_id, &fans)).load::<(DinerId, DinerId)>(sql)?);
    let blockers = blocks::table.filter(among(blocks::blocked_id, &fans));
    blocked.extend(blockers.select((blocks::blocked_id, blocks::diner_id)).load::<(DinerId, DinerId)>(sql)?);

    let verdict = |follow: &Follow| {
        let (pair, count) = ((follow.fan, follow.star), following.entry(follow.fan).or_default());
        let before = stored.get(&pair);
        match (before.is_some_and(|before| before.is_valid), follow.is_valid) {
            (_, true) if blocked.contains(&pair) => return Verdict::Blocked,
            _ if before.is_some_and(|before| !follow.supersedes(before)) => return Verdict::Unchanged,
            (false, true) if *count >= MAX_FOLLOWS => return Verdict::OverLimit,
            (false, true) => *count += 1,
            (true, false) => *count -= 1,
            _ => {}
        }
        Verdict::Apply
    };
    Ok(batch.iter().map(verdict).collect())
}

pub fn apply(tx: &mut Tx, batch: &[Follow]) -> QueryResult<Vec<Verdict>> {
    let verdicts = judge(tx.sql, batch, &HashMap::new())?;
    let applied = batch.iter().zip(&verdicts).filter(|(_, verdict)| **verdict == Verdict::Apply);
    let applied: Vec<Follow> = applied.map(|(follow, _)| *follow).collect();
    if applied.is_empty() {
        return Ok(verdicts);
    }
    each_dialect!(tx.sql, |sql| diesel::replace_into(follows::table).values(&applied).execute(sql))?;
    let statuses =
        diners::table.filter(among(diners::id, &fans_in(&applied))).select((diners::id, diners::status));
    let statuses: HashMap<DinerId, Status> = statuses.load(tx.sql)?.into_iter().collect();
    for run in applied.chunk_by(|one, next| (one.fan, one.is_valid) == (next.fan, next.is_valid)) {
        let Follow { fan, is_valid, .. } = run[0];
        tx.sets.set_membership(
            Set::Follow(fan),
            &Vec::from_iter(run.iter().map(|follow| follow.star)),
            is_valid,
        );
        for follow in run {
            tx.sets.set_membership(
                Set::Fans(follow.star),
                &[fan],
                is_valid && statuses[&fan] == Status::Active,
            );
        }
    }
    Ok(verdicts)
}

/// The next rows after a pair, valid or not, in the order of the pairs.
pub fn after(sql: &mut Sql, pair: Key, limit: i64) -> QueryResult<Vec<Follow>> {
    let columns = (follows::diner_id, follows::follow_diner_id);
    follows::table
        .filter(beyond(sql, columns, pair, true))
        .order(columns)
        .limit(limit)
        .select(Follow::as_select())
        .load(sql)
}

/// The next live follows after one of `star`'s fans, as who is followed, since when and by whom, in that order.
pub fn fans_after(
    sql: &mut Sql,
    star: DinerId,
    fan: Key,
    limit: i64,
) -> QueryResult<Vec<(DinerId, Moment, DinerId)>> {
    use follows::{diner_id, follow_diner_id, is_valid, updated_at};
    let rows = follows::table.select((follow_diner_id, updated_at, diner_id)).limit(limit);
    let theirs = rows.filter(follow_diner_id.eq(star)).filter(is_valid.eq(true));
    let rest = theirs
        .filter(beyond(sql, (updated_at, diner_id), fan, true))
        .order((updated_at, diner_id))
        .load(sql)?;
    if !rest.is_empty() {
        return Ok(rest);
    }
    let others = rows.filter(follow_diner_id.gt(star)).filter(unindexed(is_valid, "=", 1));
    others.order((follow_diner_id, is_valid, updated_at, diner_id)).load(sql)
}

fn fans_in(batch: &[Follow]) -> Vec<DinerId> {
    HashSet::<DinerId>::from_iter(batch.iter().map(|follow| follow.fan)).into_iter().collect()
}
