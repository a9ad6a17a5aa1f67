//! Gives a drawn lottery's thank-yous, a short write at a time.

use std::sync::Arc;

use anyhow::Context;
use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::{Diner, diner};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::tickets::Draw;
use crate::features::lotteries::rows::{awards, entrant_list, lottery, outcome};
use crate::features::visits::queries;
use crate::features::vouchers::giving::{self, NewVoucher};
use crate::features::vouchers::thanks::{self, Holders};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::thank_lines;
use crate::store::{Sql, Tx};

const LOOKED_AT_PER_COMMIT: usize = 256;
/// If its server is silent for so long, another goes on from where it stopped.
const SILENCE_ALLOWED: SignedDuration = SignedDuration::from_secs(10);

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        match *event {
            Event::AllRevealed(id) if lottery::get(tx.sql, id)?.plan.thanks.is_some() => {
                jobs::enqueue(tx, &ThankEntrants { lottery: id })?;
            }
            // She has won after all.
            Event::WinnerReplaced {
                lottery,
                successor: Some(successor),
                ..
            } => {
                for voucher in thanks::of_diner_in(tx.sql, successor, &[lottery])? {
                    giving::take_back(tx, &voucher)?;
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct ThankEntrants {
    lottery: LotteryId,
}

impl Job for ThankEntrants {
    const KIND: &'static str = "thank_entrants";

    fn run(self, attempt: &Attempt) -> Result<()> {
        let id = self.lottery;
        let line: Arc<[DinerId]> = attempt
            .context
            .store
            .read_blocking(|db| line(db.sql, id))?
            .into();
        loop {
            let line = line.clone();
            if !attempt.carry_on(SILENCE_ALLOWED, move |tx| thank_next(tx, id, &line))? {
                return Ok(());
            }
        }
    }
}

/// The same at every attempt. Its order matters only where there is a most.
fn line(sql: &mut Sql, id: LotteryId) -> Result<Vec<DinerId>> {
    let lottery = lottery::get(sql, id)?;
    let stakes = entrant_list::load(sql, &lottery)?;
    let numbers = if lottery
        .plan
        .thanks
        .as_ref()
        .is_some_and(|thanks| thanks.most.is_some())
    {
        let proof = outcome::outcome(sql, id)?
            .context("the lottery has no draw")?
            .proof;
        Draw {
            seed: &proof.seed,
            rules: &lottery.rules()?,
            stakes: &stakes,
        }
        .line_for(0)
    } else {
        stakes.iter().map(|stake| stake.number).collect()
    };
    Ok(numbers
        .into_iter()
        .filter_map(|number| lottery.diner_with(number))
        .collect())
}

/// Says whether there may be more to do. The place in the line is stored with the vouchers, so none is given twice.
fn thank_next(tx: &mut Tx, id: LotteryId, line: &[DinerId]) -> Result<bool> {
    let lottery = lottery::get(tx.sql, id)?;
    let promise = lottery
        .plan
        .thanks
        .as_ref()
        .context("the lottery has no thank-you")?;
    let Progress { passed, given } = progress(tx.sql, id)?;
    let left = promise.most.map_or(i64::MAX, i64::from) - given;
    let next: Vec<_> = line
        .iter()
        .copied()
        .skip(passed as usize)
        .take(LOOKED_AT_PER_COMMIT)
        .collect();
    if next.is_empty() || left <= 0 || lottery.is_cancelled() {
        return Ok(false);
    }
    let to_voucher = |diner: &Diner| NewVoucher {
        diner: diner.id(),
        gift: &promise.gift,
        place: lottery.plan.host,
        also_at: &[],
        lottery: Some(id),
        mailbox: thanks::mailbox_of(diner),
    };
    let due = those_due(tx, &lottery, &next)?;
    let vouchers: Vec<_> = due.iter().take(left as usize).map(to_voucher).collect();
    giving::give_all(tx, &vouchers)?;
    let row = (
        thank_lines::lottery_id.eq(id),
        thank_lines::passed.eq(passed + next.len() as i64),
        thank_lines::given.eq(given + vouchers.len() as i64),
    );
    each_dialect!(tx.sql, |sql| diesel::replace_into(thank_lines::table)
        .values(row)
        .execute(sql))?;
    Ok(true)
}

/// In the order given.
fn those_due(tx: &mut Tx, lottery: &Lottery, entrants: &[DinerId]) -> Result<Vec<Diner>> {
    let host = lottery.plan.host;
    let winners = awards::winners_among(tx.sql, lottery.id, entrants)?;
    let mut diners = diner::get_all(tx.sql, entrants)?;
    diners.retain(|diner| {
        diner.is_active() && !diner.summary.is_place && !winners.contains(&diner.id())
    });
    diners.sort_by_cached_key(|diner| entrants.iter().position(|id| *id == diner.id()));

    let unconfirmed: Vec<_> = diners
        .iter()
        .filter(|diner| diner.email.is_none())
        .map(Diner::id)
        .collect();
    let visitors = queries::visitors_among(tx.sql, host, &unconfirmed)?;
    diners.retain(|diner| diner.email.is_some() || visitors.contains(&diner.id()));

    let mut holders = Holders::among(tx.sql, tx.now, host, &diners)?;
    diners.retain(|diner| holders.admit(diner));
    Ok(diners)
}

#[derive(Default, Queryable)]
pub struct Progress {
    passed: i64,
    pub given: i64,
}

pub fn progress(sql: &mut Sql, id: LotteryId) -> QueryResult<Progress> {
    let stored = thank_lines::table
        .find(id)
        .select((thank_lines::passed, thank_lines::given));
    Ok(stored.first(sql).optional()?.unwrap_or_default())
}
