//! A row of `draws`: the proof, and how much of it is revealed.

use diesel::prelude::*;

use super::lottery;
use crate::base::caller::Reach;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::lotteries::proof::record::Proof;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::{Lottery, State};
use crate::store::Sql;
use crate::store::sql::schema::{draws, lotteries};

pub struct Outcome {
    /// It names every winner, so no page may show it before [`Self::is_public`].
    pub proof: Proof,
    pub json: String,
    /// One bit for each prize whose winners are all revealed.
    pub revealed: i64,
}

impl Outcome {
    pub fn is_revealed(&self, prize: usize) -> bool {
        self.revealed >> prize & 1 == 1
    }

    pub fn is_public(&self) -> bool {
        (0..self.proof.winners.len()).all(|prize| self.is_revealed(prize))
    }
}

pub fn outcome(sql: &mut Sql, id: LotteryId) -> Result<Option<Outcome>> {
    let row = draws::table
        .find(id)
        .select((draws::proof, draws::revealed))
        .first::<(String, i64)>(sql)
        .optional()?;
    row.map(|(json, revealed)| {
        Ok(Outcome {
            proof: serde_json::from_str(&json)?,
            json,
            revealed,
        })
    })
    .transpose()
}

/// Drawn lotteries with a prize that is still hidden.
pub fn with_hidden_prizes(sql: &mut Sql, reach: &Reach) -> Result<Vec<Lottery>> {
    let drawn = draws::table.inner_join(lotteries::table.on(lotteries::id.eq(draws::lottery_id)));
    let drawn = drawn
        .filter(lotteries::state.eq(State::Drawn))
        .filter(lottery::hosted_within(reach))
        .select((draws::revealed, Lottery::as_select()));
    let mut rows: Vec<(i64, Lottery)> = drawn.load(sql)?;
    rows.retain(|(revealed, lottery)| (revealed.count_ones() as usize) < lottery.plan.prizes.len());
    Ok(rows.into_iter().map(|(_, lottery)| lottery).collect())
}

pub fn drawn(sql: &mut Sql, id: LotteryId, prize: usize) -> Result<(Lottery, Outcome)> {
    let lottery = lottery::requested(sql, id)?;
    if prize >= lottery.plan.prizes.len() {
        return Err(Error::invalid("prize", message("problem-choice")));
    }
    match (lottery.state, outcome(sql, id)?) {
        (State::Drawn, Some(outcome)) => Ok((lottery, outcome)),
        (State::Cancelled, _) => Err(StepRefusal::Cancelled.into()),
        _ => Err(StepRefusal::NotDrawn.into()),
    }
}
