//! Whether a diner may follow another: the one rule, for a press and for an imported row alike.

use std::collections::{HashMap, HashSet};

use diesel::dsl::count_star;
use diesel::prelude::*;

use super::graph::MAX_FOLLOWS;
use super::refusal::FollowRefusal;
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::among;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::follows;

/// What the rule must know about the fans of one batch.
#[derive(Default)]
pub(super) struct FollowRules {
    /// Pairs between whom a block stands, with the fan first.
    blocked: HashSet<(DinerId, DinerId)>,
    /// How many each fan follows.
    following: HashMap<DinerId, i64>,
}

impl FollowRules {
    pub fn load(
        sql: &mut Sql,
        fans: &[DinerId],
        blocked: Vec<(DinerId, DinerId)>,
    ) -> QueryResult<Self> {
        let counts = follows::table
            .filter(among(follows::diner_id, fans))
            .filter(follows::is_valid.eq(true))
            .group_by(follows::diner_id)
            .select((follows::diner_id, count_star()));
        let counts: Vec<(DinerId, i64)> = each_dialect!(sql, |sql| counts.load(sql))?;
        Ok(Self {
            blocked: blocked.into_iter().collect(),
            following: counts.into_iter().collect(),
        })
    }

    /// Whether the fan may begin to follow the star. Anyone may stop.
    pub fn check(&self, fan: DinerId, star: DinerId) -> Result<(), FollowRefusal> {
        if fan == star {
            Err(FollowRefusal::FollowSelf)
        } else if self.blocked.contains(&(fan, star)) {
            Err(FollowRefusal::Blocked)
        } else if self
            .following
            .get(&fan)
            .is_some_and(|count| *count >= MAX_FOLLOWS as i64)
        {
            Err(FollowRefusal::OverLimit)
        } else {
            Ok(())
        }
    }

    /// Lets the rest of the batch see that the fan follows this many more, or fewer.
    pub fn count_in(&mut self, fan: DinerId, more: i64) {
        *self.following.entry(fan).or_default() += more;
    }
}
