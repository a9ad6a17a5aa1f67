//! How often each thing may be tried, on this server. `docs/security.md` has the table.

use std::collections::HashMap;
use std::fmt::Display;
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::base::config::Switch;
use crate::base::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Limit {
    SignInByAddress,
    /// Slower than `Account` refills, so one address can never use up an account's allowance.
    SignInByAddressAndAccount,
    SignInByAccount,
    SignUp,
    SuggestHandle,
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
    Post,
    Like,
    Report,
}

#[derive(Clone, Copy)]
struct Allowance {
    burst: u32,
    then_every: Duration,
}

impl Limit {
    /// Limits by address leave room for a full restaurant on one Wi-Fi.
    fn allowance(self) -> Allowance {
        let seconds = Duration::from_secs_f64;
        match self {
            Self::SignInByAddress => Allowance {
                burst: 600,
                then_every: seconds(1.0),
            },
            Self::SignInByAddressAndAccount => Allowance {
                burst: 10,
                then_every: seconds(12.0),
            },
            Self::SignInByAccount => Allowance {
                burst: 100,
                then_every: seconds(2.0),
            },
            Self::SignUp | Self::SuggestHandle => Allowance {
                burst: 600,
                then_every: seconds(2.0),
            },
            Self::Reset => Allowance {
                burst: 30,
                then_every: seconds(20.0),
            },
            Self::Mail => Allowance {
                burst: 3,
                then_every: seconds(1200.0),
            },
            Self::Account => Allowance {
                burst: 10,
                then_every: seconds(30.0),
            },
            Self::Follow => Allowance {
                burst: 150,
                then_every: seconds(1.0),
            },
            Self::Enter => Allowance {
                burst: 30,
                then_every: seconds(3.0),
            },
            Self::Upload => Allowance {
                burst: 10,
                then_every: seconds(30.0),
            },
            Self::Search => Allowance {
                burst: 120,
                then_every: seconds(0.5),
            },
            Self::Post => Allowance {
                burst: 20,
                then_every: seconds(60.0),
            },
            Self::Like => Allowance {
                burst: 150,
                then_every: seconds(1.0),
            },
            Self::Report => Allowance {
                burst: 10,
                then_every: seconds(300.0),
            },
            Self::Redeem => Allowance {
                burst: 60,
                then_every: seconds(1.0),
            },
        }
    }

    fn limiter(self) -> Limiter {
        let Allowance { burst, then_every } = self.allowance();
        let quota = Quota::with_period(then_every).expect("no period is zero");
        RateLimiter::keyed(quota.allow_burst(NonZeroU32::new(burst).expect("no burst is zero")))
    }
}

type Limiter = DefaultKeyedRateLimiter<String>;

pub struct Limits {
    switch: Switch,
    limiters: Mutex<HashMap<Limit, Limiter>>,
}

impl Limits {
    pub fn new(switch: Switch) -> Self {
        Self {
            switch,
            limiters: Mutex::default(),
        }
    }

    pub fn spend(&self, limit: Limit, who: impl Display) -> Result<()> {
        if self.switch == Switch::Off {
            return Ok(());
        }
        let mut limiters = self.limiters.lock().unwrap_or_else(PoisonError::into_inner);
        let limiter = limiters.entry(limit).or_insert_with(|| limit.limiter());
        let checked = limiter.check_key(&who.to_string());
        checked.map_err(|until| Error::TooFast(until.wait_time_from(limiter.clock().now())))
    }

    /// Forgets everyone whose allowance is whole again.
    pub fn tidy(&self) {
        for limiter in self
            .limiters
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .values()
        {
            limiter.retain_recent();
            limiter.shrink_to_fit();
        }
    }
}
