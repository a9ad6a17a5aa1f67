//! Whether requests use Redis at all. Any failure opens the breaker; only the keeper closes it.

use std::fmt::Display;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

const IN_USE: u8 = 0;
const STARTING: u8 = 1;
const BEHIND: u8 = 2;
const OFF: u8 = 3;
const MOST_CAUSES: usize = 5;

/// Each change of state is logged once, however many requests meet it.
#[derive(Default)]
pub struct Breaker {
    state: AtomicU8,
    /// Those that the log has, of the present outage.
    causes: Mutex<Vec<String>>,
}

impl Breaker {
    pub fn is_in_use(&self) -> bool {
        self.state.load(Relaxed) == IN_USE
    }

    pub fn is_starting(&self) -> bool {
        self.state.load(Relaxed) == STARTING
    }

    pub fn is_off(&self) -> bool {
        self.state.load(Relaxed) == OFF
    }

    /// A server reads nothing from Redis until the keeper has looked it over.
    pub fn hold(&self) {
        self.state.store(STARTING, Relaxed);
    }

    /// The first cause may be a bare timeout, so the next few that differ are logged too.
    pub fn fall_behind(&self, cause: impl Display) {
        let cause = cause.to_string();
        let mut causes = self.causes.lock().unwrap_or_else(PoisonError::into_inner);
        if self.state.swap(BEHIND, Relaxed) != BEHIND {
            tracing::warn!("the index fell behind, so pages answer from SQL: {cause}");
            *causes = vec![cause];
        } else if causes.len() < MOST_CAUSES && !causes.contains(&cause) {
            tracing::warn!("the index is still behind: {cause}");
            causes.push(cause);
        }
    }

    pub fn turn_off(&self, cause: impl Display) {
        if self.state.swap(OFF, Relaxed) != OFF {
            tracing::warn!("the index is off, so pages answer from SQL: {cause}");
        }
    }

    pub fn resume(&self) {
        match self.state.swap(IN_USE, Relaxed) {
            IN_USE => {}
            STARTING => tracing::info!("the index is current"),
            _ => tracing::warn!("the index is back"),
        }
    }
}
