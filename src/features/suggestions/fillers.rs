//! Whom to offer a diner whose own follows say too little.

use diesel::dsl::max;
use diesel::prelude::*;

use super::origin::{Candidate, Origin};
use super::{ranking, sampling};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::Cursor;
use crate::features::follows::{FANS, FOLLOWING};
use crate::features::lotteries::ENTRANTS;
use crate::features::lotteries::rows::entries;
use crate::store::Reader;
use crate::store::index::sets::Questions;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Audience;

const POPULAR: usize = 60;

/// A few people from each of the last lotteries that `me` entered.
pub fn fellow_entrants(db: &mut Reader, me: DinerId) -> Result<Vec<Candidate>> {
    let mut questions = Questions::default();
    let entered = entries::of_diner(db.sql, me, Cursor::default())?.items;
    let lotteries = entered.iter().take(2).map(|entry| entry.lottery_id);
    let samples: Vec<_> = lotteries
        .map(|id| (id, questions.sample(ENTRANTS.of(id), 4)))
        .collect();
    let answers = db.ask(&questions)?;
    let mut candidates = Vec::new();
    for (lottery, sample) in samples {
        candidates.extend(answers[sample].iter().map(|&id| Candidate {
            id,
            origin: Origin::Lottery(lottery),
        }));
    }
    Ok(candidates)
}

/// Polls some diners for whom they follow, and orders the favourites by their true number of fans.
/// A poll needs no counter that could drift, and is unlikely to miss anyone really popular.
pub fn popular(db: &mut Reader) -> Result<Vec<DinerId>> {
    let newest = diners::table
        .select(max(diners::id))
        .first::<Option<i64>>(db.sql)?
        .unwrap_or(0);
    let mut polled = Vec::new();
    for from in (0..3)
        .map(|_| rand::random_range(0..=newest))
        .chain([newest])
    {
        let run = diners::table
            .filter(diners::id.le(from))
            .filter(Audience::Everyone.sees_row());
        polled.extend(
            run.order(diners::id.desc())
                .limit(40)
                .select(diners::id)
                .load::<DinerId>(db.sql)?,
        );
    }
    polled.sort_unstable();
    polled.dedup();
    let polled = sampling::without_the_private(db, polled)?;
    let follows = sampling::read(db, polled.into_iter().map(|id| FOLLOWING.of(id)))?;
    let favourites = ranking::best_first(ranking::votes(
        follows.iter().map(|sample| (1.0, sample)),
        |_| true,
    ));

    let mut questions = Questions::default();
    let fans: Vec<_> = favourites
        .iter()
        .take(POPULAR)
        .map(|(id, _)| (*id, questions.count(FANS.of(*id))))
        .collect();
    let answers = db.ask(&questions)?;
    let by_fans = ranking::best_first(
        fans.into_iter()
            .map(|(id, fans)| (id, answers[fans] as f64)),
    );
    Ok(by_fans.into_iter().map(|(id, _)| id).collect())
}
