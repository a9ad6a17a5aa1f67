//! Revealing winners, and whom the stage shows. That is stored, so a phone can drive the projector.

use std::collections::HashSet;

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::announcements::{Announcement, NotifyEntrants};
use super::results;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::proof::record::Number;
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::draws;
use crate::store::{Reader, Sql, Tx};

/// The projector's poll, the longest drum roll in `stage.css`, and a moment to read.
const ROOMS_HEAD_START: SignedDuration = SignedDuration::from_secs(7);

/// The last reveal or replacement.
#[derive(Clone, Serialize, Deserialize)]
pub struct Spotlight {
    pub prize: usize,
    pub winners: Vec<Number>,
    pub in_place_of: Option<Number>,
}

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
    let (lottery, outcome) = results::drawn(tx.sql, id, prize)?;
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
    let (lottery, mut outcome) = results::drawn(tx.sql, id, prize)?;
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
        NotifyEntrants::start(tx, id, Announcement::Result)?;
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
    results::drawn(tx.sql, id, 0)?;
    set_spotlight(tx, id, None)
}

/// Makes every open stage fetch its names again, with no second drum roll.
pub fn refresh_stage(tx: &mut Tx, id: LotteryId) -> Result<()> {
    set_spotlight(tx, id, None)
}

pub(super) fn set_spotlight(
    tx: &mut Tx,
    id: LotteryId,
    spotlight: Option<&Spotlight>,
) -> Result<()> {
    let json = spotlight.map(serde_json::to_string).transpose()?;
    let columns = (draws::spotlight.eq(json), draws::spotlit_at.eq(tx.now));
    diesel::update(draws::table.find(id))
        .set(columns)
        .execute(tx.sql)?;
    Ok(())
}

pub fn spotlight(sql: &mut Sql, id: LotteryId) -> Result<Option<Spotlight>> {
    let json: Option<Option<String>> = draws::table
        .find(id)
        .select(draws::spotlight)
        .first(sql)
        .optional()?;
    Ok(json
        .flatten()
        .map(|json| serde_json::from_str(&json))
        .transpose()?)
}

/// When the stage last turned to something new. `None` until the draw.
pub fn last_turn(sql: &mut Sql, id: LotteryId) -> QueryResult<Option<Moment>> {
    draws::table
        .find(id)
        .select(draws::spotlit_at)
        .first(sql)
        .optional()
}

/// Whether the room may not yet have seen the last reveal.
pub fn is_in_suspense(db: &mut Reader, id: LotteryId) -> Result<bool> {
    Ok(is_too_soon(last_turn(db.sql, id)?, db.now))
}

pub fn is_too_soon(last_turn: Option<Moment>, now: Moment) -> bool {
    last_turn.is_some_and(|turned| now < turned + ROOMS_HEAD_START)
}
