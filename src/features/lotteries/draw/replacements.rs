//! Giving an absent winner's prize to the next in line.

use diesel::prelude::*;

use super::record::{self, Proof, Replacement};
use super::results::{self, Outcome};
use super::{entrant_list, tickets};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::refusal::StepRefusal;
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::{diners, draws};
use crate::store::{Store, Tx};

/// A suspended or deleted winner shows no handle, so `handle` may be an id.
pub fn replace(
    store: &Store,
    id: LotteryId,
    prize: usize,
    handle: &str,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    let key = handle.trim().trim_start_matches('@').to_ascii_lowercase();
    let named = diners::table
        .filter(diners::handle_key.eq(&key).or(diners::id.eq(key.parse().unwrap_or(0_i64))))
        .select(diners::id);
    loop {
        let (lottery, outcome) = store.read_blocking(|db| results::drawn(db.sql, id, prize))?;
        let out = store.read_blocking(|db| Ok(named.first::<DinerId>(db.sql).optional()?))?;
        // An unrevealed winner gets the same answer as a stranger, so this gives nothing away.
        let out = out.filter(|out| {
            outcome.is_revealed(prize) && outcome.proof.ever_held(prize).any(|held| held == *out)
        });
        let out = out.ok_or(StepRefusal::NotAWinner)?;
        if outcome.proof.changes_to(prize).any(|change| change.out == out) {
            return Ok(());
        }
        let entrants = store.read_blocking(|db| entrant_list::load(db.sql, id))?;
        let successor = tickets::successor(&outcome.proof, &lottery.rules()?, &entrants, prize);
        let change = Replacement { prize, out, successor, reason: reason.to_owned() };
        if store.write_blocking(move |tx| store_replacement(tx, id, &outcome.proof, &change, actor))? {
            return Ok(());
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
    if let Some(successor) = change.successor {
        awards::grant(tx, &lottery, change.prize, successor)?;
    }
    proof.replacements.push(change.clone());
    diesel::update(draws::table.find(id)).set(draws::proof.eq(record::to_json(&proof)?)).execute(tx.sql)?;
    audit::act("audit-replaced")
        .on_lottery(id)
        .on_diner(change.out)
        .because(&change.reason)
        .record(tx, actor)?;
    Ok(true)
}
