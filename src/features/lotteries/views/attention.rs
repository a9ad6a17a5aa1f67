//! The lotteries that wait for an organiser to do something.

use std::collections::BTreeMap;

use crate::base::caller::Reach;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::{awards, lottery, outcome, selection};
use crate::store::sql::visibility::Audience;
use crate::store::{Reader, Sql};

pub struct Attention {
    /// Drawn, with a prize still to reveal.
    pub unrevealed: Vec<Lottery>,
    /// Each with its number of prizes that nobody can collect.
    pub stranded: Vec<(Lottery, i64)>,
    /// Suspended places, each with its number of lotteries on hold.
    pub closed_places: Vec<(DinerSummary, usize)>,
}

impl Attention {
    pub fn load(db: &mut Reader, reach: &Reach) -> Result<Self> {
        let counts = awards::stranded(db, reach)?;
        let mut lotteries = lottery::by_id(db.sql, counts.iter().map(|(id, _)| *id))?;
        Ok(Self {
            unrevealed: outcome::with_hidden_prizes(db.sql, reach)?,
            stranded: counts
                .into_iter()
                .filter_map(|(id, count)| Some((lotteries.remove(&id)?, count)))
                .collect(),
            closed_places: closed_places(db.sql, reach)?,
        })
    }

    pub fn is_empty(&self) -> bool {
        self.unrevealed.is_empty() && self.stranded.is_empty() && self.closed_places.is_empty()
    }
}

fn closed_places(sql: &mut Sql, reach: &Reach) -> Result<Vec<(DinerSummary, usize)>> {
    let mut counts: BTreeMap<DinerId, usize> = BTreeMap::new();
    for lottery in selection::on_hold(sql, None)? {
        if reach.includes(lottery.plan.host) {
            *counts.entry(lottery.plan.host).or_default() += 1;
        }
    }
    let places = Summaries::load_for(Audience::Admins, sql, counts.keys().copied())?;
    Ok(counts
        .into_iter()
        .filter_map(|(id, count)| Some((places.get(id)?, count)))
        .collect())
}
