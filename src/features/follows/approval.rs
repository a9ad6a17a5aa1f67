//! What a diner who approves her fans decides.

use serde::{Deserialize, Serialize};

use super::changes::{self, FollowChange};
use super::refusal::FollowRefusal;
use super::waiting;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::paging::Cursor;
use crate::features::accounts::{diner, profile};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::Tx;

const DECIDED_PER_COMMIT: usize = 128;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Decision {
    Approve,
    Decline,
}

/// `fan` is a visible diner. One who is declined is not told.
pub fn decide(tx: &mut Tx, star: DinerId, fan: DinerId, decision: Decision) -> Result<()> {
    if waiting::end(tx, &[(fan, star)])?.is_empty() {
        return Err(FollowRefusal::NoRequest.into());
    }
    if decision == Decision::Approve {
        // The request shows that no block stands, so only their limit can be in the way.
        approved(fan, star).apply(tx).map_err(|error| match error {
            Error::Refused(_) => FollowRefusal::FanOverLimit.into(),
            other => other,
        })?;
    }
    Ok(())
}

fn approved(fan: DinerId, star: DinerId) -> FollowChange {
    FollowChange {
        is_approved: true,
        ..FollowChange::begin(fan, star)
    }
}

pub fn turn_on(tx: &mut Tx, star: DinerId) -> Result<()> {
    profile::set_approves_fans(tx, star, true)
}

/// If anyone waits, she must say what becomes of them.
pub fn turn_off(tx: &mut Tx, star: DinerId, for_those_waiting: Option<Decision>) -> Result<()> {
    if for_those_waiting.is_none()
        && !waiting::page(tx.sql, star, Cursor::default())?
            .items
            .is_empty()
    {
        return Err(Error::invalid("waiting", message("problem-requests-wait")));
    }
    profile::set_approves_fans(tx, star, false)?;
    DecideAll {
        star,
        decision: for_those_waiting.unwrap_or(Decision::Decline),
    }
    .decide_some(tx)
}

/// Decides a batch of a diner's requests, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct DecideAll {
    star: DinerId,
    decision: Decision,
}

impl DecideAll {
    fn decide_some(&self, tx: &mut Tx) -> Result<()> {
        // She has turned approval on again.
        if diner::get(tx.sql, self.star)?.summary.approves_fans {
            return Ok(());
        }
        let fans = waiting::oldest(tx.sql, self.star, DECIDED_PER_COMMIT)?;
        waiting::end(
            tx,
            &fans.iter().map(|fan| (*fan, self.star)).collect::<Vec<_>>(),
        )?;
        if self.decision == Decision::Approve {
            // One who is suspended, or follows too many by now, is passed over.
            changes::apply_all(
                tx,
                &fans
                    .iter()
                    .map(|fan| approved(*fan, self.star))
                    .collect::<Vec<_>>(),
            )?;
        }
        if fans.len() == DECIDED_PER_COMMIT {
            jobs::enqueue(tx, self)
        } else {
            Ok(())
        }
    }
}

impl Job for DecideAll {
    const KIND: &'static str = "decide_fan_requests";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.decide_some(tx))
    }
}
