//! How often each thing may be tried, on this server. `docs/security.md` has the table.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::base::config::Switch;
use crate::base::error::{Error, Result};

#[derive(Clone, Copy)]
pub enum Limit {
    SignInByAddress,
    /// Slower than `Account` refills, so one address can never use up an account's allowance.
    SignInByAddressAndAccount,
    SignInByAccount,
    SignUp,
    Reset,
    /// Mail to one address, whoever asks for it.
    Mail,
    /// Whatever asks a signed-in diner for their password, and downloading their data.
    Account,
    Follow,
    Enter,
    Upload,
    Search,
    Redeem,
}

/// For each [`Limit`], in order: the burst, and the seconds in which one more is earned.
const QUOTAS: [(u32, f64); 12] = [
    // Limits by address leave room for a full restaurant on one Wi-Fi.
    (600, 1.0),
    (10, 12.0),
    (100, 2.0),
    (600, 2.0),
    (30, 20.0),
    (3, 1200.0),
    (10, 30.0),
    (150, 1.0),
    (30, 3.0),
    (10, 30.0),
    (120, 0.5),
    (60, 1.0),
];

pub struct Limits(Vec<DefaultKeyedRateLimiter<String>>);

impl Limits {
    pub fn new(switch: Switch) -> Self {
        let quota = |&(burst, seconds): &(u32, f64)| {
            Some(Quota::with_period(Duration::from_secs_f64(seconds))?.allow_burst(NonZeroU32::new(burst)?))
        };
        let quotas = if switch == Switch::On { QUOTAS.as_slice() } else { &[] };
        Self(
            quotas
                .iter()
                .map(|numbers| RateLimiter::keyed(quota(numbers).expect("no quota is zero")))
                .collect(),
        )
    }

    pub fn spend(&self, limit: Limit, who: impl Display) -> Result<()> {
        let Some(limiter) = self.0.get(limit as usize) else { return Ok(()) };
        limiter
            .check_key(&who.to_string())
            .map_err(|until| Error::TooFast(until.wait_time_from(limiter.clock().now())))
    }

    /// Forgets everyone whose allowance is whole again.
    pub fn tidy(&self) {
        for limiter in &self.0 {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
