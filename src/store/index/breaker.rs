//! Whether requests use Redis at all. Any failure opens the breaker; only the keeper closes it.

use std::fmt::Display;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

const IN_USE: u8 = 0;
const STARTING: u8 = 1;
const BEHIND: u8 = 2;
const OFF: u8 = 3;

/// Each change of state is logged once, however many requests meet it.
#[derive(Default)]
pub struct Breaker(AtomicU8);

impl Breaker {
    pub fn is_in_use(&self) -> bool {
        self.0.load(Relaxed) == IN_USE
    }

    pub fn is_starting(&self) -> bool {
        self.0.load(Relaxed) == STARTING
    }

    pub fn is_off(&self) -> bool {
        self.0.load(Relaxed) == OFF
    }

    /// A server reads nothing from Redis until the keeper has looked it over.
    pub fn hold(&self) {
        self.0.store(STARTING, Relaxed);
    }

    pub fn fall_behind(&self, cause: impl Display) {
        if self.0.swap(BEHIND, Relaxed) != BEHIND {
            tracing::warn!("the index fell behind, so pages answer from SQL: {cause}");
        }
    }

    pub fn turn_off(&self, cause: impl Display) {
        if self.0.swap(OFF, Relaxed) != OFF {
            tracing::warn!("the index is off, so pages answer from SQL: {cause}");
        }
    }

    pub fn resume(&self) {
        match self.0.swap(IN_USE, Relaxed) {
            IN_USE => {}
            STARTING => tracing::info!("the index is current"),
            _ => tracing::warn!("the index is back"),
        }
    }
}
