//! A diner's request to follow or unfollow someone whom they name by handle.

use super::changes::{self, FollowChange, FollowEffect};
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::{Diner, Handle, diner};
use crate::store::Tx;
use crate::store::sql::batch::{self, Batch, Outcomes};

pub struct FollowRequest {
    pub me: DinerId,
    pub them: Handle,
    pub is_following: bool,
}

pub struct FollowOutcome {
    pub them: Diner,
    pub effect: FollowEffect,
}

impl Batch for FollowRequest {
    type Outcome = FollowOutcome;

    fn goes_with(&self, other: &Self) -> bool {
        self.me != other.me || self.them.key() != other.them.key()
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<FollowOutcome>> {
        let diners = diner::find_all(tx.sql, batch.iter().map(|request| &request.them))?;
        let to_change = |request: &&Self| {
            // A suspended diner can't be followed, but nobody has to wait for their return to be rid of them.
            let them = diners
                .get(&request.them.key())
                .filter(|them| them.is_active() || !request.is_following)
                .ok_or(Error::NotFound)?;
            let change = FollowChange {
                fan: request.me,
                star: them.id(),
                is_following: request.is_following,
                is_approved: false,
            };
            Ok((change, them))
        };
        batch::and_then_all(batch.iter().map(to_change).collect(), |found| {
            let (changes, stars): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            let to_outcome = |(effect, them): (Result<FollowEffect>, &Diner)| {
                Ok(FollowOutcome {
                    them: them.clone(),
                    effect: effect?,
                })
            };
            let applied = changes::apply_all(tx, &changes)?;
            Ok(applied.into_iter().zip(stars).map(to_outcome).collect())
        })
    }
}
