//! Following and unfollowing: the one place that decides whether a diner may. `bulk.rs` judges imported history.

use std::collections::HashMap;

use diesel::dsl::count_star;
use diesel::prelude::*;

use super::bulk::Follow;
use super::graph::MAX_FOLLOWS;
use super::refusal::FollowRefusal;
use super::{FANS, FOLLOWING, blocks};
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::batch::Outcomes;
use crate::store::sql::conditions::{among, among_pairs};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::follows;
use crate::store::{Sql, Tx};

#[derive(Clone, Copy)]
pub struct FollowChange {
    pub fan: DinerId,
    /// A visible diner, if they are to be followed.
    pub star: DinerId,
    pub is_following: bool,
}

/// Says of each whether anything changed. No two may name the same fan and star.
pub fn apply(tx: &mut Tx, changes: &[FollowChange]) -> Result<Outcomes<bool>> {
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let stored = stored_rows(
        tx.sql,
        &Vec::from_iter(changes.iter().map(FollowChange::pair)),
    )?;
    let is_change = |change: &FollowChange| {
        change.is_following != stored.get(&change.pair()).is_some_and(|row| row.is_valid)
    };
    let begun = changes
        .iter()
        .filter(|change| change.is_following && is_change(change));
    let mut facts = Facts::load(tx.sql, &Vec::from_iter(begun.map(FollowChange::pair)))?;

    let (mut outcomes, mut rows, mut events) = (Vec::new(), Vec::new(), Vec::new());
    for change @ &FollowChange {
        fan,
        star,
        is_following,
    } in changes
    {
        let outcome = if is_change(change) {
            facts.allow(change).map(|()| true)
        } else {
            Ok(false)
        };
        if let Ok(true) = outcome {
            let first_made = stored.get(&change.pair()).map(|row| row.created_at);
            rows.push(Follow {
                fan,
                star,
                is_valid: is_following,
                is_dated: true,
                created_at: first_made.unwrap_or(tx.now),
                updated_at: tx.now,
            });
            if is_following {
                events.push(Event::Followed {
                    fan,
                    star,
                    is_first: first_made.is_none(),
                });
            }
            tx.sets
                .set_membership(FOLLOWING.of(fan), &[star], is_following);
            tx.sets.set_membership(FANS.of(star), &[fan], is_following);
        }
        outcomes.push(outcome);
    }
    each_dialect!(tx.sql, |sql| diesel::replace_into(follows::table)
        .values(&rows)
        .execute(sql))?;
    tx.announce(&events)?;
    Ok(outcomes)
}

impl FollowChange {
    fn pair(&self) -> (DinerId, DinerId) {
        (self.fan, self.star)
    }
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

/// About the pairs that would begin to follow.
#[derive(Default)]
struct Facts {
    active_fans: Summaries,
    blocked: Vec<(DinerId, DinerId)>,
    following: HashMap<DinerId, i64>,
}

impl Facts {
    fn load(sql: &mut Sql, pairs: &[(DinerId, DinerId)]) -> QueryResult<Self> {
        if pairs.is_empty() {
            return Ok(Self::default());
        }
        let fans = Vec::from_iter(pairs.iter().map(|(fan, _)| *fan));
        let live = follows::table
            .filter(among(follows::diner_id, &fans))
            .filter(follows::is_valid.eq(true));
        let counts = live
            .group_by(follows::diner_id)
            .select((follows::diner_id, count_star()));
        let counts: Vec<(DinerId, i64)> = each_dialect!(sql, |sql| counts.load(sql))?;
        Ok(Self {
            following: counts.into_iter().collect(),
            blocked: blocks::standing_between(sql, pairs)?,
            active_fans: Summaries::load(sql, fans)?,
        })
    }

    /// Counts the change in, if it is allowed.
    fn allow(&mut self, change: &FollowChange) -> Result<()> {
        let following = self.following.entry(change.fan).or_default();
        if !change.is_following {
            *following -= 1;
        } else if change.fan == change.star {
            return Err(FollowRefusal::FollowSelf.into());
        } else if self.active_fans.get(change.fan).is_none() {
            return Err(Error::SignInFirst);
        } else if self.blocked.contains(&change.pair()) {
            return Err(FollowRefusal::Blocked.into());
        } else if *following >= MAX_FOLLOWS as i64 {
            return Err(FollowRefusal::OverLimit.into());
        } else {
            *following += 1;
        }
        Ok(())
    }
}
