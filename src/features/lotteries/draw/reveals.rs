//! Revealing winners.

use std::collections::HashSet;

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::LotteryId;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::spotlight::{Spotlight, set_spotlight};
use crate::features::lotteries::rows::{awards, outcome};
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::draws;
use crate::store::{Sql, Tx};

pub struct RevealRequest {
    pub prize: usize,
    pub count: usize,
    /// How many of its winners the organiser had seen. If more are out by now, this press is a repeat.
    pub seen: Option<usize>,
    pub actor: Actor,
}

pub fn reveal(tx: &mut Tx, id: LotteryId, request: &RevealRequest) -> Result<()> {
    let RevealRequest {
        prize,
        count,
        seen,
        actor,
    } = *request;
    let (lottery, outcome) = outcome::drawn(tx.sql, id, prize)?;
    let drawn = &outcome.proof.winners[prize];
    let shown = drawn.len() - still_hidden(tx.sql, id, prize, drawn)?.len();
    if outcome.is_revealed(prize) || seen.is_some_and(|seen| seen != shown) {
        return Ok(());
    }
    let winners = unveil(tx, id, prize, count)?;
    set_spotlight(
        tx,
        id,
        Some(&Spotlight {
            prize,
            winners,
            in_place_of: None,
        }),
    )?;
    audit::act("audit-revealed")
        .on_lottery(id)
        .because(lottery.plan.prize_name(prize))
        .record(tx, actor)
}

/// Awards the prize to its next `count` winners, and gives them.
pub(super) fn unveil(
    tx: &mut Tx,
    id: LotteryId,
    prize: usize,
    count: usize,
) -> Result<Vec<Number>> {
    let (lottery, mut outcome) = outcome::drawn(tx.sql, id, prize)?;
    let mut winners = still_hidden(tx.sql, id, prize, &outcome.proof.winners[prize])?;
    let are_the_last = winners.len() <= count;
    winners.truncate(count);
    awards::grant(tx, &lottery, prize, &winners)?;
    if are_the_last {
        outcome.revealed |= 1 << prize;
        diesel::update(draws::table.find(id))
            .set(draws::revealed.eq(outcome.revealed))
            .execute(tx.sql)?;
    }
    if outcome.is_public() {
        tx.announce(&[Event::AllRevealed(id)])?;
    }
    Ok(winners)
}

fn still_hidden(
    sql: &mut Sql,
    id: LotteryId,
    prize: usize,
    drawn: &[Number],
) -> Result<Vec<Number>> {
    let awarded: HashSet<Number> = awards::of_prize(sql, id, prize)?
        .iter()
        .map(|award| award.number())
        .collect();
    Ok(drawn
        .iter()
        .copied()
        .filter(|number| !awarded.contains(number))
        .collect())
}

/// Turns the stage to the board of all the winners so far.
pub fn show_everyone(tx: &mut Tx, id: LotteryId) -> Result<()> {
    outcome::drawn(tx.sql, id, 0)?;
    set_spotlight(tx, id, None)
}
