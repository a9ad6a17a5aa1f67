//! A diner's ranked candidates, and the one rule of who may be offered.

use std::collections::HashSet;

use diesel::dsl::{exists, not};
use diesel::prelude::*;
use jiff::SignedDuration;

use super::origin::{Candidate, Origin};
use super::sampling::{self, Sampled};
use super::{fillers, ranking};
use crate::base::clock::days;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::features::arrivals::friends::Company;
use crate::features::follows::{growth, queries};
use crate::store::Reader;
use crate::store::sql::conditions::{Condition, among, anyone};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, dismissals};
use crate::store::sql::visibility::Audience;

const KEPT: usize = 40;
const SHORTLIST: usize = 100;
const ADMIRERS_ON_TOP: usize = 3;
/// Counting stops here, so that a star costs no more than anyone else.
const MOST_MOMENTUM: i64 = 100;

/// For this long after an unfollow, that diner is not offered again.
const REST_AFTER_UNFOLLOW: SignedDuration = days(90);

pub fn rank(db: &mut Reader, me: DinerId) -> Result<Vec<Candidate>> {
    let mut list = List {
        me,
        candidates: Vec::new(),
    };
    list.extend(db, |db| company(db, me))?;
    list.extend(db, |db| from_graph(db, me))?;
    list.extend(db, |db| fillers::fellow_entrants(db, me))?;
    list.extend(db, |db| Ok(without_reasons(fillers::popular(db)?)))?;
    list.extend(db, |db| {
        let newest = offerable_where(db, me, anyone(), 2 * KEPT)?;
        Ok(without_reasons(
            newest.into_iter().map(|summary| summary.id),
        ))
    })?;
    Ok(list.candidates)
}

fn company(db: &mut Reader, me: DinerId) -> Result<Vec<Candidate>> {
    let Company { inviter, brought } = Company::of(db.sql, me)?;
    let inviter = inviter.map(|id| Candidate {
        id,
        origin: Origin::BroughtMe,
    });
    let brought = brought.into_iter().map(|id| Candidate {
        id,
        origin: Origin::BroughtByMe,
    });
    Ok(inviter.into_iter().chain(brought).collect())
}

fn without_reasons(ids: impl IntoIterator<Item = DinerId>) -> Vec<Candidate> {
    ids.into_iter()
        .map(|id| Candidate {
            id,
            origin: Origin::Other,
        })
        .collect()
}

fn from_graph(db: &mut Reader, me: DinerId) -> Result<Vec<Candidate>> {
    let Sampled {
        around,
        peers,
        admirers,
    } = sampling::neighbourhood(db, me)?;
    let scores = ranking::rank(&around);
    let mut admirers = offerable_ids(db, me, &admirers)?;
    admirers.sort_by_cached_key(|id| {
        scores
            .iter()
            .position(|(scored, _)| scored == id)
            .unwrap_or(usize::MAX)
    });
    // Someone whom I have not followed back in a year, I probably never will.
    let long_standing = growth::fans_from_before(db.sql, me, &admirers, db.now - days(365))?;
    let (mut admirers, passed_over): (Vec<_>, Vec<_>) = admirers
        .into_iter()
        .partition(|fan| !long_standing.contains(fan));
    let other_admirers = [
        admirers.split_off(ADMIRERS_ON_TOP.min(admirers.len())),
        passed_over,
    ]
    .concat();

    let mut shortlist = Vec::new();
    for (id, score) in scores.into_iter().take(SHORTLIST) {
        shortlist.push((
            id,
            ranking::with_momentum(
                score,
                growth::fans_since(db.sql, id, db.now - days(365), MOST_MOMENTUM)?,
            ),
        ));
    }
    let with_origin = |(id, _): (DinerId, f64)| {
        let voters = peers
            .iter()
            .zip(&around.peers)
            .filter(|(_, (_, follows))| follows.members.contains(&id));
        let origin = match voters.map(|(peer, _)| *peer).take(2).collect::<Vec<_>>()[..] {
            [one, other] => Origin::Peers([one, other]),
            _ => Origin::Other,
        };
        Candidate { id, origin }
    };
    let ranked = ranking::best_first(shortlist)
        .into_iter()
        .map(with_origin)
        .collect();
    Ok([
        without_reasons(admirers),
        ranked,
        without_reasons(other_admirers),
    ]
    .concat())
}

struct List {
    me: DinerId,
    candidates: Vec<Candidate>,
}

impl List {
    /// Asks `source` only if there is room left.
    fn extend(
        &mut self,
        db: &mut Reader,
        source: impl FnOnce(&mut Reader) -> Result<Vec<Candidate>>,
    ) -> Result<()> {
        if self.candidates.len() < KEPT {
            let mut seen: HashSet<DinerId> = self
                .candidates
                .iter()
                .map(|candidate| candidate.id)
                .collect();
            let mut more = source(db)?;
            more.retain(|candidate| seen.insert(candidate.id));
            let allowed = offerable_ids(
                db,
                self.me,
                &more
                    .iter()
                    .map(|candidate| candidate.id)
                    .collect::<Vec<_>>(),
            )?;
            self.candidates.extend(
                more.into_iter()
                    .filter(|candidate| allowed.contains(&candidate.id)),
            );
            self.candidates.truncate(KEPT);
        }
        Ok(())
    }
}

fn offerable_ids(db: &mut Reader, me: DinerId, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let allowed: HashSet<DinerId> = offerable(db, me, ids)?
        .iter()
        .map(|summary| summary.id)
        .collect();
    Ok(ids
        .iter()
        .copied()
        .filter(|id| allowed.contains(id))
        .collect())
}

/// Those of `ids` who may be offered to `me` right now, in no order.
pub fn offerable(db: &mut Reader, me: DinerId, ids: &[DinerId]) -> QueryResult<Vec<DinerSummary>> {
    offerable_where(db, me, among(diners::id, ids), ids.len())
}

fn offerable_where(
    db: &mut Reader,
    me: DinerId,
    which: Condition,
    limit: usize,
) -> QueryResult<Vec<DinerSummary>> {
    let them = diners::id;
    let is_followed = queries::was_followed_by("diners.id", me, db.now - REST_AFTER_UNFOLLOW)
        .or_else(queries::is_asked_by("diners.id", me));
    each_dialect!(db.sql, |sql| {
        diners::table
            .filter(
                which
                    .and(them.ne(me))
                    .and(Audience::Everyone.sees_row())
                    .and(diners::is_suggestible),
            )
            .filter(not(diners::is_place))
            .filter(is_followed.negated())
            .filter(not(exists(
                dismissals::table.filter(
                    dismissals::diner_id
                        .eq(me)
                        .and(dismissals::dismissed_id.eq(them)),
                ),
            )))
            .filter(queries::is_unblocked("diners.id", me))
            .order(them.desc())
            .limit(limit as i64)
            .select(DinerSummary::as_select())
            .load(sql)
    })
}
