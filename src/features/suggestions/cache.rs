//! Rankings, kept in this process. They are only a shortlist: each showing filters them afresh.

use std::sync::Arc;

use jiff::SignedDuration;
use quick_cache::sync::Cache;

use super::candidates;
use super::origin::Candidate;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::features::arrivals::friends;
use crate::features::follows::{FANS, FOLLOWING};
use crate::store::Reader;
use crate::store::index::sets::Questions;

/// Each takes under a kilobyte.
const DINERS: usize = 20_000;
const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

pub struct Rankings {
    cache: Cache<DinerId, Ranking>,
}

#[derive(Clone)]
struct Ranking {
    candidates: Arc<[Candidate]>,
    basis: Basis,
    /// Too few of its candidates are left.
    is_used_up: bool,
}

/// The circumstances in which a ranking was made.
#[derive(Clone, Copy)]
struct Basis {
    at: Moment,
    following: u64,
    fans: u64,
    /// How many of those followed hide their lists.
    private: usize,
    last_brought: Option<DinerId>,
}

impl Basis {
    fn load(db: &mut Reader, me: DinerId) -> Result<Self> {
        let mut questions = Questions::default();
        let keys = [FOLLOWING.of(me), FANS.of(me)].map(|set| questions.count(set));
        let private = questions.intersection(FOLLOWING.of(me), PRIVATE.only());
        let answers = db.ask(&questions)?;
        let [following, fans] = keys.map(|key| answers[key]);
        Ok(Self {
            at: db.now,
            following,
            fans,
            private: answers[private].len(),
            last_brought: friends::latest_brought(db.sql, me, 1)?.pop(),
        })
    }

    /// A tenth more or fewer is a change, so each of a newcomer's first follows is one.
    fn still_holds(self, now: Self) -> bool {
        let is_close = |then: u64, now: u64| then.abs_diff(now) * 10 <= then;
        now.at < self.at + LIFETIME
            && is_close(self.following, now.following)
            && is_close(self.fans, now.fans)
            && self.private == now.private
            && self.last_brought == now.last_brought
    }
}

impl Rankings {
    pub fn new() -> Self {
        Self {
            cache: Cache::new(DINERS),
        }
    }

    pub(super) fn cached(&self, me: DinerId) -> Option<Arc<[Candidate]>> {
        self.cache.get(&me).map(|ranking| ranking.candidates)
    }

    pub(super) fn is_used_up(&self, me: DinerId) -> bool {
        self.cache
            .peek(&me)
            .is_some_and(|ranking| ranking.is_used_up)
    }

    fn is_fresh(&self, me: DinerId, now: Basis) -> bool {
        self.cache
            .peek(&me)
            .is_some_and(|ranking| !ranking.is_used_up && ranking.basis.still_holds(now))
    }

    pub(super) fn refresh_if_stale(&self, db: &mut Reader, me: DinerId) -> Result<()> {
        let basis = Basis::load(db, me)?;
        // Someone who follows nobody is offered others' news, which changes under them. It is cheap to redo.
        if !self.is_fresh(me, basis) || basis.following == 0 {
            self.cache.insert(
                me,
                Ranking {
                    candidates: candidates::rank(db, me)?.into(),
                    is_used_up: false,
                    basis,
                },
            );
        }
        Ok(())
    }

    /// Drops candidates who were found unfit, and notes whether fewer than `needed` are left.
    pub(super) fn strike(&self, me: DinerId, unfit: &[DinerId], needed: usize) {
        let Some(mut ranking) = self.cache.peek(&me) else {
            return;
        };
        ranking.candidates = ranking
            .candidates
            .iter()
            .copied()
            .filter(|candidate| !unfit.contains(&candidate.id))
            .collect();
        ranking.is_used_up = ranking.candidates.len() < needed;
        self.cache.insert(me, ranking);
    }
}
