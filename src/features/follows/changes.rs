//! Following and unfollowing, many to a batch.

use diesel::prelude::*;

use super::graph::{self, Follow};
use super::rules::FollowRules;
use super::{FANS, FOLLOWING, blocks, waiting};
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::Summaries;
use crate::store::sql::batch::{self, Outcomes};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::follows;
use crate::store::{Sql, Tx};

#[derive(Clone, Copy)]
pub struct FollowChange {
    pub fan: DinerId,
    /// A visible diner, if they are to be followed.
    pub star: DinerId,
    pub is_following: bool,
    /// By a star who approves her fans.
    pub is_approved: bool,
}

impl FollowChange {
    pub fn begin(fan: DinerId, star: DinerId) -> Self {
        Self {
            fan,
            star,
            is_following: true,
            is_approved: false,
        }
    }

    pub fn end(fan: DinerId, star: DinerId) -> Self {
        Self {
            fan,
            star,
            is_following: false,
            is_approved: false,
        }
    }

    /// As [`apply_all`], for a batch of one.
    pub fn apply(self, tx: &mut Tx) -> Result<FollowEffect> {
        batch::only(apply_all(tx, &[self])?)
    }

    fn pair(&self) -> (DinerId, DinerId) {
        (self.fan, self.star)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum FollowEffect {
    /// Things already stood as was asked.
    Unchanged,
    Changed,
    /// It waits for the star's approval.
    Requested,
    RequestTakenBack,
}

/// No two may name the same fan and star.
pub fn apply_all(tx: &mut Tx, changes: &[FollowChange]) -> Result<Outcomes<FollowEffect>> {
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
    let never_begun = changes
        .iter()
        .filter(|change| !change.is_following && !was_following(change));
    let taken_back = waiting::end(tx, &never_begun.map(FollowChange::pair).collect::<Vec<_>>())?;

    let (mut outcomes, mut rows, mut events) = (Vec::new(), Vec::new(), Vec::new());
    for change in changes {
        let FollowChange {
            fan,
            star,
            is_following,
            is_approved,
        } = *change;
        let outcome = if taken_back.contains(&change.pair()) {
            Ok(FollowEffect::RequestTakenBack)
        } else if is_following == was_following(change) {
            Ok(FollowEffect::Unchanged)
        } else {
            facts.decide(change)
        };
        if let Ok(FollowEffect::Requested) = outcome {
            waiting::add(tx, fan, star)?;
        } else if let Ok(FollowEffect::Changed) = outcome {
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
                    is_approved,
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
    store_rows!(tx.sql, diesel::replace_into(follows::table), &rows)?;
    tx.announce(&events)?;
    Ok(outcomes)
}

/// About the pairs that would begin to follow.
#[derive(Default)]
struct Facts {
    /// Of the fans and the stars.
    visible: Summaries,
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
            visible: Summaries::load(sql, pairs.iter().flat_map(|&(fan, star)| [fan, star]))?,
        })
    }

    /// Counts the change in, if it is made.
    fn decide(&mut self, change: &FollowChange) -> Result<FollowEffect> {
        if change.is_following {
            self.visible.get(change.fan).ok_or(Error::SignInFirst)?;
            self.rules.check(change.fan, change.star)?;
            if !change.is_approved
                && self
                    .visible
                    .get(change.star)
                    .is_some_and(|star| star.approves_fans)
            {
                return Ok(FollowEffect::Requested);
            }
        }
        self.rules
            .count_in(change.fan, if change.is_following { 1 } else { -1 });
        Ok(FollowEffect::Changed)
    }
}
