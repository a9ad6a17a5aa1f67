//! Giving an absent winner's prize to the next in line.

use diesel::prelude::*;

use super::record::{self, Proof, Replacement};
use super::results::{self, Outcome};
use super::{entrant_list, tickets};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::text;
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::notifications::{Event, inbox};
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::{diners, draws};
use crate::store::{Store, Tx};

pub struct ReplaceRequest {
    pub prize: usize,
    /// A suspended or deleted winner shows no handle, so this may be an id.
    pub handle: String,
    pub reason: String,
    /// The page promised a next in line, so the prize must not simply be taken away.
    pub expects_successor: bool,
    pub actor: Actor,
}

/// Gives who has the prize now: `None` if nobody was left.
pub fn replace(store: &Store, id: LotteryId, request: ReplaceRequest) -> Result<Option<DinerId>> {
    let ReplaceRequest { prize, actor, .. } = request;
    let key = text::fold(&request.handle)
        .trim_start_matches('@')
        .to_owned();
    let named = diners::table
        .filter(
            diners::handle_key
                .eq(&key)
                .or(diners::id.eq(key.parse().unwrap_or(0_i64))),
        )
        .select(diners::id);
    loop {
        let (lottery, outcome) = store.read_blocking(|db| results::drawn(db.sql, id, prize))?;
        let out = store.read_blocking(|db| Ok(named.first::<DinerId>(db.sql).optional()?))?;
        // An unrevealed winner gets the same answer as a stranger, so this gives nothing away.
        let out = out.filter(|out| {
            outcome.is_revealed(prize) && outcome.proof.ever_held(prize).any(|held| held == *out)
        });
        let out = out.ok_or(StepRefusal::NotAWinner)?;
        if let Some(done) = outcome
            .proof
            .changes_to(prize)
            .find(|change| change.out == out)
        {
            return Ok(done.successor);
        }
        let entrants = store.read_blocking(|db| entrant_list::load(db.sql, id))?;
        let successor = tickets::successor(&outcome.proof, &lottery.rules()?, &entrants, prize);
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

/// False if another replacement got there first, since `change` may then name the wrong successor.
fn store_replacement(
    tx: &mut Tx,
    id: LotteryId,
    before: &Proof,
    change: &Replacement,
    actor: Actor,
) -> Result<bool> {
    let (lottery, Outcome { mut proof, .. }) = results::drawn(tx.sql, id, change.prize)?;
    if proof != *before {
        return Ok(false);
    }
    awards::take_back(tx, id, change.prize, change.out)?;
    match change.successor {
        Some(successor) => {
            inbox::notify(tx, &[change.out], Event::Replaced(id))?;
            inbox::retract(tx, successor, Event::Lost(id))?;
            awards::grant(tx, &lottery, change.prize, successor)?;
        }
        None => inbox::notify(tx, &[change.out], Event::PrizeWithdrawn(id))?,
    }
    proof.replacements.push(change.clone());
    diesel::update(draws::table.find(id))
        .set(draws::proof.eq(record::to_json(&proof)?))
        .execute(tx.sql)?;
    audit::act("audit-replaced")
        .on_lottery(id)
        .on_diner(change.out)
        .in_favour_of(change.successor)
        .because(&change.reason)
        .record(tx, actor)?;
    Ok(true)
}
