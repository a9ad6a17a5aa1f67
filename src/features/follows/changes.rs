//! Following and unfollowing, many to a batch.

use diesel::prelude::*;

use super::graph::{self, Follow};
use super::rules::FollowRules;
use super::{FANS, FOLLOWING, blocks};
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::batch::{self, Outcomes};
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

impl FollowChange {
    pub fn begin(fan: DinerId, star: DinerId) -> Self {
        Self {
            fan,
            star,
            is_following: true,
        }
    }

    pub fn end(fan: DinerId, star: DinerId) -> Self {
        Self {
            fan,
            star,
            is_following: false,
        }
    }

    /// As [`apply_all`], for a batch of one.
    pub fn apply(self, tx: &mut Tx) -> Result<bool> {
        batch::only(apply_all(tx, &[self])?)
    }

    fn pair(&self) -> (DinerId, DinerId) {
        (self.fan, self.star)
    }
}

/// Says of each whether anything changed. No two may name the same fan and star.
pub fn apply_all(tx: &mut Tx, changes: &[FollowChange]) -> Result<Outcomes<bool>> {
    if changes.is_empty() {
        return Ok(Vec::new());
    }
    let pairs: Vec<_> = changes.iter().map(FollowChange::pair).collect();
    let stored = graph::stored_rows(tx.sql, &pairs)?;
    let was_following =
        |change: &FollowChange| stored.get(&change.pair()).is_some_and(|row| row.is_valid);
    let beginning: Vec<_> = changes
        .iter()
        .filter(|change| change.is_following && !was_following(change))
        .map(FollowChange::pair)
        .collect();
    let mut facts = Facts::load(tx.sql, &beginning)?;

    let (mut outcomes, mut rows, mut events) = (Vec::new(), Vec::new(), Vec::new());
    for change in changes {
        let FollowChange {
            fan,
            star,
            is_following,
        } = *change;
        let outcome = if is_following == was_following(change) {
            Ok(false)
        } else {
            facts.allow(change).map(|()| true)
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
            } else {
                events.push(Event::Unfollowed { fan, star });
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

/// About the pairs that would begin to follow.
#[derive(Default)]
struct Facts {
    active_fans: Summaries,
    rules: FollowRules,
}

impl Facts {
    fn load(sql: &mut Sql, pairs: &[(DinerId, DinerId)]) -> QueryResult<Self> {
        if pairs.is_empty() {
            return Ok(Self::default());
        }
        let fans: Vec<_> = pairs.iter().map(|(fan, _)| *fan).collect();
        let blocked = blocks::standing_between(sql, pairs)?;
        Ok(Self {
            rules: FollowRules::load(sql, &fans, blocked)?,
            active_fans: Summaries::load(sql, fans)?,
        })
    }

    /// Counts the change in, if it is allowed.
    fn allow(&mut self, change: &FollowChange) -> Result<()> {
        if change.is_following {
            self.active_fans.get(change.fan).ok_or(Error::SignInFirst)?;
            self.rules.check(change.fan, change.star)?;
        }
        self.rules
            .count_in(change.fan, if change.is_following { 1 } else { -1 });
        Ok(())
    }
}
