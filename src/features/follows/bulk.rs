//! Follows by the thousand, for imports and exports. They obey the same rules, and notify nobody.

use std::collections::{HashMap, HashSet};

use diesel::prelude::*;

use super::graph::Follow;
use super::refusal::FollowRefusal;
use super::rules::FollowRules;
use super::{FANS, FOLLOWING, blocks};
use crate::base::ids::DinerId;
use crate::base::paging::Key;
use crate::store::sql::conditions::{among, beyond};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{diners, follows};
use crate::store::sql::visibility::{Audience, Status};
use crate::store::{Sql, Tx};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Apply,
    /// The site already has this, or something newer.
    Unchanged,
    Blocked,
    /// Only the star herself can let a fan in.
    NeedsApproval,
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
    let stored: HashMap<_, _> = stored
        .into_iter()
        .map(|follow| ((follow.fan, follow.star), follow))
        .collect();
    let blocked = blocks::involving(sql, &fans)?;
    let mut rules = FollowRules::load(sql, &fans, blocked)?;
    for fan in &fans {
        rules.count_in(*fan, unwritten.get(fan).copied().unwrap_or(0) as i64);
    }

    let stars: Vec<_> = batch.iter().map(|follow| follow.star).collect();
    let guarded = diners::table
        .filter(among(diners::id, &stars))
        .filter(diners::approves_fans);
    let guarded: Vec<DinerId> = guarded.select(diners::id).load(sql)?;

    let mut verdicts = Vec::new();
    for follow in batch {
        let before = stored.get(&(follow.fan, follow.star));
        let was_valid = before.is_some_and(|before| before.is_valid);
        let is_outdated = before.is_some_and(|before| !follow.supersedes(before));
        let is_beginning = follow.is_valid && !was_valid;
        let allowed = if is_beginning {
            rules.check(follow.fan, follow.star)
        } else {
            Ok(())
        };
        let verdict = match allowed {
            Ok(()) | Err(FollowRefusal::OverLimit) if is_outdated => Verdict::Unchanged,
            Ok(()) if is_beginning && guarded.contains(&follow.star) => Verdict::NeedsApproval,
            Ok(()) => Verdict::Apply,
            Err(FollowRefusal::OverLimit) => Verdict::OverLimit,
            Err(_) => Verdict::Blocked,
        };
        if verdict == Verdict::Apply {
            rules.count_in(
                follow.fan,
                i64::from(follow.is_valid) - i64::from(was_valid),
            );
        }
        verdicts.push(verdict);
    }
    Ok(verdicts)
}

pub fn apply(tx: &mut Tx, batch: &[Follow]) -> QueryResult<Vec<Verdict>> {
    let verdicts = judge(tx.sql, batch, &HashMap::new())?;
    let applied = batch
        .iter()
        .zip(&verdicts)
        .filter(|(_, verdict)| **verdict == Verdict::Apply);
    let applied: Vec<Follow> = applied.map(|(follow, _)| *follow).collect();
    if applied.is_empty() {
        return Ok(verdicts);
    }
    store_rows!(tx.sql, diesel::replace_into(follows::table), &applied)?;
    let statuses = diners::table
        .filter(among(diners::id, &fans_in(&applied)))
        .select((diners::id, diners::status));
    let statuses: HashMap<DinerId, Status> = statuses.load(tx.sql)?.into_iter().collect();
    for run in applied.chunk_by(|one, next| (one.fan, one.is_valid) == (next.fan, next.is_valid)) {
        let Follow { fan, is_valid, .. } = run[0];
        tx.sets.set_membership(
            FOLLOWING.of(fan),
            &run.iter().map(|follow| follow.star).collect::<Vec<_>>(),
            is_valid,
        );
        for follow in run {
            tx.sets.set_membership(
                FANS.of(follow.star),
                &[fan],
                is_valid && Audience::Everyone.sees(statuses[&fan]),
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

fn fans_in(batch: &[Follow]) -> Vec<DinerId> {
    batch
        .iter()
        .map(|follow| follow.fan)
        .collect::<HashSet<DinerId>>()
        .into_iter()
        .collect()
}
