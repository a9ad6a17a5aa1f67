//! Runs jobs and chores. Each kind has a thread of its own, so a slow mail server never holds up a draw.

use std::sync::Arc;
use std::time::Duration;

use super::features::FEATURES;
use crate::base::error::{Result, catch_panic};
use crate::services::jobs::Context;
use crate::services::rate_limit::Limits;

const LOOK_FOR_JOBS_EVERY: Duration = Duration::from_secs(1);
const TIDY_LIMITS_EVERY: Duration = Duration::from_secs(10);

pub fn start(context: &Context, limits: Arc<Limits>) {
    for feature in FEATURES.iter() {
        for kind in feature
            .jobs
            .iter()
            .filter(|kind| (kind.can_run)(&context.config))
        {
            let context = context.clone();
            repeat(kind.name, LOOK_FOR_JOBS_EVERY, move || {
                kind.run_what_is_due(&context)
            });
        }
        for chore in feature.chores {
            let store = context.store.clone();
            repeat(chore.name, chore.every, move || (chore.run)(&store));
        }
    }
    repeat("tidying rate limits", TIDY_LIMITS_EVERY, move || {
        limits.tidy();
        Ok(())
    });
}

/// A failure is logged when it starts, and not again until the work has succeeded.
fn repeat(name: &'static str, pause: Duration, work: impl Fn() -> Result<()> + Send + 'static) {
    std::thread::spawn(move || {
        let mut was_failing = false;
        loop {
            let outcome = catch_panic(&work);
            if let Err(error) = &outcome
                && !was_failing
            {
                tracing::error!("{name} failed, and will be tried again: {error}");
            }
            was_failing = outcome.is_err();
            std::thread::sleep(pause);
        }
    });
}
