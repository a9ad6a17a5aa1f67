//! Drawing. The hashing is done outside the write lock, and stored only if
//! nothing has changed meanwhile.

use anyhow::Context;
use diesel::prelude::*;
use url::Url;

use super::reveals;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::LotteryId;
use crate::features::lotteries::proof::beacon;
use crate::features::lotteries::proof::record::{self, Chance, Proof};
use crate::features::lotteries::proof::tickets::{self, Draw};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::{entrant_list, lottery};
use crate::features::lotteries::{Lottery, State};
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::{draws, lotteries};
use crate::store::{Sql, Store, Tx};

#[derive(Clone, Default)]
pub struct DrawRequest {
    pub witness: String,
    /// A drand signature that an admin pasted; empty to ask the relay.
    pub signature: String,
    pub reveal_later: bool,
    pub actor: Actor,
}

pub fn draw(store: &Store, relay: &Url, id: LotteryId, order: DrawRequest) -> Result<()> {
    // Through the writer, which first closes the lottery if that is due.
    let lottery = store.write_blocking(move |tx| lottery::requested(tx.sql, id))?;
    if !awaits_draw(&lottery)? {
        return Ok(());
    }
    let chance = match lottery.drand_round() {
        Some(round) => Chance::Drand {
            signature: signature(relay, round, &order.signature, store.now())?,
        },
        None => store.read_blocking(|db| unseal(db.sql, id, order.witness))?,
    };
    let proof = store.read_blocking(|db| compute(db.sql, &lottery, chance))?;
    store.write_blocking(move |tx| store_proof(tx, id, &proof, order.reveal_later, order.actor))
}

fn awaits_draw(lottery: &Lottery) -> Result<bool> {
    match lottery.state {
        State::Closed => Ok(true),
        State::Drawn => Ok(false),
        State::Cancelled => Err(StepRefusal::Cancelled.into()),
        State::Draft | State::Open => Err(StepRefusal::NotClosed.into()),
    }
}

pub fn unseal(sql: &mut Sql, id: LotteryId, witness: String) -> Result<Chance> {
    Ok(Chance::Sealed {
        secret: lotteries::table
            .find(id)
            .select(lotteries::secret.assume_not_null())
            .first(sql)?,
        witness,
    })
}

fn signature(relay: &Url, round: u64, pasted: &str, now: Moment) -> Result<String> {
    if !pasted.is_empty() {
        let pasted = pasted.to_ascii_lowercase();
        if !beacon::is_signature_of(round, &pasted) {
            return Err(Error::invalid(
                "signature",
                message("problem-signature").number(round),
            ));
        }
        return Ok(pasted);
    }
    if now < beacon::time_of(round) {
        return Err(StepRefusal::RoundNotDue { round }.into());
    }
    beacon::fetch(relay, round).map_err(|error| {
        tracing::warn!("a draw is waiting for drand round {round}: {error}");
        StepRefusal::BeaconAway { round }.into()
    })
}

pub fn compute(sql: &mut Sql, lottery: &Lottery, chance: Chance) -> Result<Proof> {
    let (rules_sha256, entrants_sha256) = lottery
        .rules_sha256()
        .zip(lottery.entrants_sha256.clone())
        .context("the lottery has no fixed list")?;
    let (rules, stakes) = (lottery.rules()?, entrant_list::load(sql, lottery)?);
    let seed = tickets::seed(rules.version, &rules_sha256, &entrants_sha256, &chance);
    let winners = Draw {
        seed: &seed,
        rules: &rules,
        stakes: &stakes,
    }
    .winners();
    Ok(Proof {
        version: rules.version,
        rules_sha256,
        entrants_sha256,
        chance,
        seed,
        winners,
        replacements: Vec::new(),
    })
}

pub fn store_proof(
    tx: &mut Tx,
    id: LotteryId,
    proof: &Proof,
    reveal_later: bool,
    actor: Actor,
) -> Result<()> {
    let lottery = lottery::requested(tx.sql, id)?;
    if !awaits_draw(&lottery)? {
        return Ok(());
    }
    // An admin may still choose to draw it.
    if lottery.is_held && actor.is_none() {
        return Err(StepRefusal::Held.into());
    }
    let json = record::to_json(proof)?;
    let row = (
        draws::lottery_id.eq(id),
        draws::proof.eq(json),
        draws::revealed.eq(0),
        draws::drawn_at.eq(tx.now),
        draws::spotlit_at.eq(if reveal_later { Moment(0) } else { tx.now }),
    );
    diesel::insert_into(draws::table)
        .values(row)
        .execute(tx.sql)?;
    diesel::update(lotteries::table.find(id))
        .set(lotteries::state.eq(State::Drawn))
        .execute(tx.sql)?;
    audit::act("audit-drew").on_lottery(id).record(tx, actor)?;
    if !reveal_later {
        for prize in 0..proof.winners.len() {
            reveals::unveil(tx, id, prize, usize::MAX)?;
        }
    }
    Ok(())
}
