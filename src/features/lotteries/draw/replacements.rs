//! Giving an absent winner's prize to the next in line.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::LotteryId;
use crate::base::text;
use crate::features::accounts::{Handle, diner};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::{self, Number, Proof, Replacement};
use crate::features::lotteries::proof::tickets::Draw;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::outcome::{self, Outcome};
use crate::features::lotteries::rows::spotlight::{self, Spotlight};
use crate::features::lotteries::rows::{awards, entrant_list};
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::draws;
use crate::store::{Sql, Store, Tx};

pub struct ReplaceRequest {
    pub prize: usize,
    /// Or the winner's number: a guest has no handle, and a suspended or deleted diner shows none.
    pub handle: String,
    pub reason: String,
    /// The page promised a next in line, so the prize must not simply be taken away.
    pub expects_successor: bool,
    pub actor: Actor,
}

/// Gives who has the prize now: `None` if nobody was left.
pub fn replace(store: &Store, id: LotteryId, request: ReplaceRequest) -> Result<Option<Number>> {
    let ReplaceRequest { prize, actor, .. } = request;
    loop {
        let (lottery, outcome) = store.read_blocking(|db| outcome::drawn(db.sql, id, prize))?;
        let out =
            store.read_blocking(|db| revealed_winner(db.sql, &lottery, prize, &request.handle))?;
        if let Some(done) = outcome
            .proof
            .changes_to(prize)
            .find(|change| change.out == out)
        {
            return Ok(done.successor);
        }
        let stakes = store.read_blocking(|db| entrant_list::load(db.sql, &lottery))?;
        let draw = Draw {
            seed: &outcome.proof.seed,
            rules: &lottery.rules()?,
            stakes: &stakes,
        };
        let successor = draw.successor(&outcome.proof, prize);
        if successor.is_none() && request.expects_successor {
            return Err(StepRefusal::NobodyLeft.into());
        }
        let change = Replacement {
            prize,
            out,
            successor,
            reason: request.reason.clone(),
        };
        if store
            .write_blocking(move |tx| store_replacement(tx, id, &outcome.proof, &change, actor))?
        {
            return Ok(successor);
        }
    }
}

/// A hidden winner has no award, so they get the same answer as a stranger.
fn revealed_winner(sql: &mut Sql, lottery: &Lottery, prize: usize, named: &str) -> Result<Number> {
    let number = match named.parse::<Handle>() {
        Ok(_) if lottery.plan.has_guests() => None,
        Ok(handle) => diner::find(sql, &handle)?.map(|diner| diner.id().into()),
        Err(_) => text::plain(named).parse().ok().map(Number),
    };
    let awards = awards::of_prize(sql, lottery.id, prize)?;
    let winner = awards
        .iter()
        .map(|award| award.number())
        .find(|won| Some(*won) == number);
    Ok(winner.ok_or(StepRefusal::NotAWinner)?)
}

/// False if another replacement got there first, since `change` may then name the wrong successor.
fn store_replacement(
    tx: &mut Tx,
    id: LotteryId,
    before: &Proof,
    change: &Replacement,
    actor: Actor,
) -> Result<bool> {
    let (lottery, Outcome { mut proof, .. }) = outcome::drawn(tx.sql, id, change.prize)?;
    if proof != *before {
        return Ok(false);
    }
    awards::take_back(tx, id, change.prize, change.out)?;
    let (out, successor) = (
        lottery.diner_with(change.out),
        change
            .successor
            .and_then(|number| lottery.diner_with(number)),
    );
    if let Some(out) = out {
        tx.announce(&[Event::WinnerReplaced {
            lottery: id,
            out,
            successor,
        }])?;
    }
    if let Some(number) = change.successor {
        awards::grant(tx, &lottery, change.prize, &[number])?;
    }
    let spotlight = Spotlight {
        prize: change.prize,
        winners: change.successor.into_iter().collect::<Vec<_>>(),
        in_place_of: Some(change.out),
    };
    spotlight::set_spotlight(tx, id, Some(&spotlight))?;
    proof.replacements.push(change.clone());
    diesel::update(draws::table.find(id))
        .set(draws::proof.eq(record::to_json(&proof)?))
        .execute(tx.sql)?;
    audit::act("audit-replaced")
        .on_lottery(id)
        .on_diner(out)
        .in_favour_of(successor)
        .because(&change.reason)
        .record(tx, actor)?;
    Ok(true)
}
