//! Runs jobs and chores. Each kind has a thread of its own, so a slow mail server never holds up a draw.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::features::FEATURES;
use crate::base::error::{Result, catch_panic};
use crate::services::jobs::Context;
use crate::services::rate_limit::Limits;
use crate::store::Store;

const LOOK_FOR_JOBS_EVERY: Duration = Duration::from_secs(1);
const LOOK_AT_TEST_CLOCK_EVERY: Duration = Duration::from_millis(100);
const TIDY_LIMITS_EVERY: Duration = Duration::from_secs(10);

pub fn start(context: &Context, limits: Arc<Limits>) {
    for feature in FEATURES.iter() {
        for kind in feature
            .jobs
            .iter()
            .filter(|kind| (kind.can_run)(&context.config))
        {
            for _ in 0..kind.threads {
                let context = context.clone();
                repeat(
                    context.store.clone(),
                    kind.name,
                    LOOK_FOR_JOBS_EVERY,
                    move || kind.run_what_is_due(&context),
                );
            }
        }
        for chore in feature.chores {
            let context = context.clone();
            repeat(context.store.clone(), chore.name, chore.every, move || {
                (chore.run)(&context)
            });
        }
    }
    repeat(
        context.store.clone(),
        "tidying rate limits",
        TIDY_LIMITS_EVERY,
        move || {
            limits.tidy();
            Ok(())
        },
    );
}

/// A failure is logged when it starts, and not again until the work has succeeded.
fn repeat(
    store: Store,
    name: &'static str,
    pause: Duration,
    work: impl Fn() -> Result<()> + Send + 'static,
) {
    std::thread::spawn(move || {
        let mut was_failing = false;
        loop {
            let shift = store.clock().shift();
            let outcome = catch_panic(&work);
            if let Err(error) = &outcome
                && !was_failing
            {
                tracing::error!("{name} failed, and will be tried again: {error}");
            }
            was_failing = outcome.is_err();
            rest(&store, name, pause, shift);
        }
    });
}

/// Ends early when a write here queues a job of this name, or when a test moves the clock from `shift`.
fn rest(store: &Store, name: &str, pause: Duration, shift: i64) {
    let (clock, started) = (store.clock(), Instant::now());
    let step = if clock.shift_file.is_some() {
        LOOK_AT_TEST_CLOCK_EVERY
    } else {
        pause
    };
    while started.elapsed() < pause && clock.shift() == shift {
        if store.wakeups().wait(name, step) {
            return;
        }
    }
}
