//! The draw of a lottery that draws itself.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::results::{self, DrawRequest};
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::refusal::StepRefusal;
use crate::services::jobs::{self, Attempt, Job};

const BEACON_RETRY: SignedDuration = SignedDuration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub struct AutoDraw {
    pub lottery: LotteryId,
}

impl Job for AutoDraw {
    const KIND: &'static str = "draw_lottery";

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        let Err(error) = results::draw(
            store,
            &config.drand_url,
            self.lottery,
            DrawRequest::default(),
        ) else {
            return Ok(());
        };
        match error.refusal() {
            // Restoring the place queues a held draw again.
            Some(StepRefusal::Cancelled | StepRefusal::Held) => Ok(()),
            // Waiting for the beacon is no failure, so the wait does not grow.
            Some(StepRefusal::RoundNotDue { .. } | StepRefusal::BeaconAway { .. }) => {
                attempt.finish_with(move |tx| jobs::enqueue_at(tx, &self, tx.now + BEACON_RETRY))
            }
            _ => Err(error),
        }
    }
}
