//! Rankings, kept in this process. They are only a shortlist: each showing filters them afresh.

use std::sync::Arc;

use jiff::SignedDuration;
use quick_cache::sync::Cache;

use super::candidates::{self, Candidate};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::gate::Gate;
use crate::base::ids::DinerId;
use crate::features::accounts::PRIVATE;
use crate::features::follows::{FANS, FOLLOWING};
use crate::store::index::sets::{Answers, CountKey, Questions};
use crate::store::{Reader, Store};

/// Each takes under a kilobyte.
const DINERS: usize = 20_000;
const LIFETIME: SignedDuration = SignedDuration::from_mins(10);

pub struct Rankings {
    cache: Cache<DinerId, Ranking>,
    background: Gate,
}

#[derive(Clone)]
struct Ranking {
    candidates: Arc<[Candidate]>,
    basis: Basis,
}

/// The circumstances in which a ranking was made.
#[derive(Clone, Copy)]
pub struct Basis {
    at: Moment,
    following: u64,
    fans: u64,
    private: u64,
}

pub struct BasisKeys([CountKey; 3]);

impl BasisKeys {
    pub fn ask(questions: &mut Questions, me: DinerId) -> Self {
        Self([FOLLOWING.of(me), FANS.of(me), PRIVATE.only()].map(|set| questions.count(set)))
    }

    pub fn read(&self, answers: &Answers, at: Moment) -> Basis {
        let [following, fans, private] = self.0.map(|key| answers[key]);
        Basis {
            at,
            following,
            fans,
            private,
        }
    }
}

impl Basis {
    fn load(db: &mut Reader, me: DinerId) -> Result<Self> {
        let mut questions = Questions::default();
        let keys = BasisKeys::ask(&mut questions, me);
        Ok(keys.read(&db.ask(&questions)?, db.now))
    }

    /// A tenth more or fewer is a change, so each of a newcomer's first follows is one.
    fn still_holds(self, now: Self) -> bool {
        let is_close = |then: u64, now: u64| then.abs_diff(now) * 10 <= then;
        now.at < self.at + LIFETIME
            && is_close(self.following, now.following)
            && is_close(self.fans, now.fans)
            && self.private == now.private
    }
}

impl Rankings {
    pub fn new() -> Self {
        Self {
            cache: Cache::new(DINERS),
            background: Gate::new(1, 16),
        }
    }

    pub(super) fn cached(&self, me: DinerId) -> Option<Arc<[Candidate]>> {
        self.cache.get(&me).map(|ranking| ranking.candidates)
    }

    pub(super) fn is_fresh(&self, me: DinerId, now: Basis) -> bool {
        self.cache
            .peek(&me)
            .is_some_and(|ranking| ranking.basis.still_holds(now))
    }

    pub(super) fn refresh_if_stale(&self, db: &mut Reader, me: DinerId) -> Result<()> {
        let basis = Basis::load(db, me)?;
        // Someone who follows nobody is offered others' news, which changes under them. It is cheap to redo.
        if !self.is_fresh(me, basis) || basis.following == 0 {
            self.cache.insert(
                me,
                Ranking {
                    candidates: candidates::rank(db, me)?.into(),
                    basis,
                },
            );
        }
        Ok(())
    }

    /// Drops candidates who were found unfit, and marks the ranking stale once it runs low.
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
        if ranking.candidates.len() < needed {
            ranking.basis.at = Moment(0);
        }
        self.cache.insert(me, ranking);
    }

    /// Under load the work is shed; a later page will ask again.
    pub fn refresh_later(self: Arc<Self>, store: Store, me: DinerId) {
        actix_web::rt::spawn(async move {
            let rankings = self.clone();
            let _ = self
                .background
                .run(move || store.read_blocking(|db| rankings.refresh_if_stale(db, me)))
                .await;
        });
    }
}
