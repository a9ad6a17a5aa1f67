//! How often each thing may be tried, on this server. `docs/security.md` has the table.

use std::collections::HashMap;
use std::fmt::Display;
use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, Quota, RateLimiter};

use crate::base::config::Switch;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::web::site::Room;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Limit {
    SignInByAddress(Room),
    /// Slower than `SignInByAccount` refills, so one address can never use up an account's allowance.
    SignInByAddressAndAccount,
    SignInByAccount,
    SignUp(Room),
    SuggestHandle(Room),
    Reset,
    /// Mail to one address, whoever asks for it.
    Mail,
    /// Codes that one address asks for.
    CodeByAddress(Room),
    /// Codes to one mailbox, whoever asks for them.
    CodeByRecipient,
    /// Whatever asks a signed-in diner for their password, and downloading their data.
    Account,
    Follow,
    Enter,
    /// For each picture.
    Upload,
    Search,
    Redeem,
    /// Codes that one place's tills ask for, or void.
    Receipt,
    /// Each look at a visit code, right or wrong, by one diner or one guest's browser.
    Visit,
    /// The same, by all the guests at one address.
    VisitByAddress(Room),
    Post,
    Reply,
    Like,
    Report,
}

#[derive(Clone, Copy)]
struct Allowance {
    burst: u32,
    then_every: Duration,
}

impl Limit {
    /// Whether many people may be drawing on one allowance.
    fn is_shared(self) -> bool {
        matches!(
            self,
            Self::SignInByAddress(_)
                | Self::SignUp(_)
                | Self::CodeByAddress(_)
                | Self::VisitByAddress(_)
        )
    }

    fn allowance(self) -> Allowance {
        let seconds = Duration::from_secs_f64;
        match self {
            // Every second guest may need another try.
            Self::SignInByAddress(room)
            | Self::SignUp(room)
            | Self::SuggestHandle(room)
            | Self::CodeByAddress(room) => Allowance {
                burst: room.guests() * 3 / 2,
                then_every: seconds(1000.0) / room.guests(),
            },
            // Each guest opens the page, and then presses.
            Self::VisitByAddress(room) => Allowance {
                burst: room.guests() * 3,
                then_every: seconds(500.0) / room.guests(),
            },
            Self::Visit => Allowance {
                burst: 20,
                then_every: seconds(15.0),
            },
            Self::SignInByAddressAndAccount => Allowance {
                burst: 10,
                then_every: seconds(12.0),
            },
            Self::SignInByAccount => Allowance {
                burst: 100,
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
            Self::CodeByRecipient => Allowance {
                burst: 5,
                then_every: seconds(600.0),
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
                burst: 20,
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
            Self::Reply => Allowance {
                burst: 20,
                then_every: seconds(20.0),
            },
            Self::Like => Allowance {
                burst: 150,
                then_every: seconds(1.0),
            },
            Self::Report => Allowance {
                burst: 10,
                then_every: seconds(300.0),
            },
            Self::Receipt => Allowance {
                burst: 1000,
                then_every: seconds(0.2),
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
        Limiter {
            counts: RateLimiter::keyed(
                quota.allow_burst(NonZeroU32::new(burst).expect("no burst is zero")),
            ),
            last_promised: HashMap::new(),
        }
    }
}

struct Limiter {
    counts: DefaultKeyedRateLimiter<String>,
    last_promised: HashMap<String, Instant>,
}

impl Limiter {
    /// The next free turn can serve only one of a crowd, so each is told of a turn after the last one's.
    fn promise_turn(
        &mut self,
        who: String,
        first_free: Duration,
        allowance: Allowance,
    ) -> Duration {
        let now = Instant::now();
        let after_others = self
            .last_promised
            .get(&who)
            .map(|last| (*last + allowance.then_every).saturating_duration_since(now));
        let until_whole = allowance.then_every * allowance.burst;
        let wait = after_others
            .unwrap_or_default()
            .max(first_free)
            .min(until_whole);
        self.last_promised.insert(who, now + wait);
        wait
    }
}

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
        self.spend_several(limit, who, NonZeroU32::MIN)
    }

    /// A guest's searches count against their address.
    pub fn spend_search(&self, me: Option<DinerId>, address: IpAddr) -> Result<()> {
        match me {
            Some(me) => self.spend(Limit::Search, me),
            None => self.spend(Limit::Search, address),
        }
    }

    /// All or none, so that a refusal does not put off the time when all are allowed.
    pub fn spend_several(&self, limit: Limit, who: impl Display, count: NonZeroU32) -> Result<()> {
        if self.switch == Switch::Off {
            return Ok(());
        }
        let mut limiters = self.limiters.lock().unwrap_or_else(PoisonError::into_inner);
        let limiter = limiters.entry(limit).or_insert_with(|| limit.limiter());
        let who = who.to_string();
        let checked = limiter.counts.check_key_n(&who, count);
        let Err(until) = checked.map_err(Error::fault)? else {
            return Ok(());
        };
        let mut wait = until.wait_time_from(limiter.counts.clock().now());
        if limit.is_shared() {
            wait = limiter.promise_turn(who, wait, limit.allowance());
        }
        Err(Error::TooFast(wait))
    }

    /// Forgets everyone whose allowance is whole again.
    pub fn tidy(&self) {
        for limiter in self
            .limiters
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .values_mut()
        {
            limiter.counts.retain_recent();
            limiter.counts.shrink_to_fit();
            limiter
                .last_promised
                .retain(|_, turn| *turn > Instant::now());
        }
    }
}
