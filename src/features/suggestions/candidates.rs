//! A diner's ranked candidates, and the one rule of who may be offered.

use std::collections::HashSet;

use diesel::dsl::{exists, not};
use diesel::prelude::*;

use super::{fillers, ranking, sampling};
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::store::sql::conditions::{Condition, among, anyone};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{blocks, diners, dismissals, follows};
use crate::store::sql::visibility::Audience;
use crate::store::{Reader, Sql};

const KEPT: usize = 40;
const SHORTLIST: usize = 100;
const ADMIRERS_ON_TOP: usize = 3;
/// Counting stops here, so that a star costs no more than anyone else.
const MOST_MOMENTUM: i64 = 100;

#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    Fan,
    Graph,
    Lottery,
    Popular,
    Directory,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    pub id: DinerId,
    pub origin: Origin,
}

pub fn rank(db: &mut Reader, me: DinerId) -> Result<Vec<Candidate>> {
    let mut list = List { me, candidates: Vec::new() };
    for (origin, ids) in from_graph(db, me)? {
        list.extend(db, origin, |_| Ok(ids))?;
    }
    list.extend(db, Origin::Lottery, |db| fillers::fellow_entrants(db, me))?;
    list.extend(db, Origin::Popular, fillers::popular)?;
    list.extend(db, Origin::Directory, |db| {
        Ok(offerable_where(db.sql, me, anyone(), 2 * KEPT)?.iter().map(|summary| summary.id).collect())
    })?;
    Ok(list.candidates)
}

fn from_graph(db: &mut Reader, me: DinerId) -> Result<[(Origin, Vec<DinerId>); 3]> {
    let (around, admirers) = sampling::neighbourhood(db, me)?;
    let scores = ranking::rank(&around);
    let mut admirers = offerable_ids(db.sql, me, &admirers)?;
    admirers
        .sort_by_cached_key(|id| scores.iter().position(|(scored, _)| scored == id).unwrap_or(usize::MAX));
    let other_admirers = admirers.split_off(ADMIRERS_ON_TOP.min(admirers.len()));

    let mut shortlist = Vec::new();
    for (id, score) in scores.into_iter().take(SHORTLIST) {
        shortlist.push((id, ranking::with_momentum(score, fans_since(db.sql, id, db.now - days(365))?)));
    }
    let ranked = ranking::best_first(shortlist).into_iter().map(|(id, _)| id).collect();
    Ok([(Origin::Fan, admirers), (Origin::Graph, ranked), (Origin::Fan, other_admirers)])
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
        origin: Origin,
        source: impl FnOnce(&mut Reader) -> Result<Vec<DinerId>>,
    ) -> Result<()> {
        if self.candidates.len() < KEPT {
            let mut seen: HashSet<DinerId> = self.candidates.iter().map(|candidate| candidate.id).collect();
            let mut ids = source(db)?;
            ids.retain(|id| seen.insert(*id));
            self.candidates
                .extend(offerable_ids(db.sql, self.me, &ids)?.into_iter().map(|id| Candidate { id, origin }));
            self.candidates.truncate(KEPT);
        }
        Ok(())
    }
}

/// Follows imported with no date are not recent: they would all look new.
fn fans_since(sql: &mut Sql, star: DinerId, since: Moment) -> QueryResult<usize> {
    let live = follows::table.filter(follows::follow_diner_id.eq(star)).filter(follows::is_valid.eq(true));
    let newest =
        live.filter(follows::updated_at.gt(since)).order(follows::updated_at.desc()).limit(MOST_MOMENTUM);
    Ok(newest.select(follows::is_dated).load::<bool>(sql)?.into_iter().filter(|is_dated| *is_dated).count())
}

fn offerable_ids(sql: &mut Sql, me: DinerId, ids: &[DinerId]) -> QueryResult<Vec<DinerId>> {
    let allowed: HashSet<DinerId> = offerable(sql, me, ids)?.iter().map(|summary| summary.id).collect();
    Ok(ids.iter().copied().filter(|id| allowed.contains(id)).collect())
}

/// Those of `ids` who may be offered to `me` right now, in no order.
pub fn offerable(sql: &mut Sql, me: DinerId, ids: &[DinerId]) -> QueryResult<Vec<DinerSummary>> {
    offerable_where(sql, me, among(diners::id, ids), ids.len())
}

fn offerable_where(
    sql: &mut Sql,
    me: DinerId,
    which: Condition,
    limit: usize,
) -> QueryResult<Vec<DinerSummary>> {
    let them = diners::id;
    let followed = follows::diner_id.eq(me).and(follows::follow_diner_id.eq(them)).and(follows::is_valid);
    each_dialect!(sql, |sql| {
        diners::table
            .filter(which.and(them.ne(me)).and(Audience::Everyone.sees_row()).and(diners::is_suggestible))
            .filter(not(exists(follows::table.filter(followed))))
            .filter(not(exists(
                dismissals::table.filter(dismissals::diner_id.eq(me).and(dismissals::dismissed_id.eq(them))),
            )))
            .filter(not(exists(
                blocks::table.filter(blocks::diner_id.eq(me).and(blocks::blocked_id.eq(them))),
            )))
            .filter(not(exists(
                blocks::table.filter(blocks::diner_id.eq(them).and(blocks::blocked_id.eq(me))),
            )))
            .order(them.desc())
            .limit(limit as i64)
            .select(DinerSummary::as_select())
            .load(sql)
    })
}
