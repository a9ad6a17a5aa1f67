//! What an organiser decides about a lottery.

use jiff::tz::TimeZone;
use serde::Deserialize;
use serde::Serialize;

use crate::base::clock::{Moment, days};
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::revision::Revision;
use crate::base::zones;
use crate::features::lotteries::proof::record::{Pool, Prize, Version};
use crate::features::vouchers::giving::Gift;

/// Stored as JSON: a new field needs `#[serde(default)]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub title: String,
    pub description: String,
    pub closes_at: Moment,
    pub time_zone: String,
    pub prizes: Vec<Prize>,
    pub one_prize_each: bool,
    pub auto_draw: bool,
    pub uses_drand: bool,
    pub host: DinerId,
    pub conditions: Conditions,
    pub claim_days: u32,
    pub collect_at: String,
    /// `None` opens it as it is published.
    #[serde(default)]
    pub opens_at: Option<Moment>,
    #[serde(default)]
    pub terms: String,
    /// Reached only by its link.
    #[serde(default)]
    pub is_unlisted: bool,
    #[serde(default)]
    pub pool: Pool,
    #[serde(default)]
    pub thanks: Option<Thanks>,
}

/// A voucher for those who don't win.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thanks {
    pub gift: Gift,
    /// With a most, they go to those next in line for the first prize.
    pub most: Option<u32>,
}

/// Zero, or empty, is no condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub must_follow: Option<DinerId>,
    pub min_account_days: u32,
    pub no_winners_within_days: u32,
    pub entry_code: String,
    /// For each diner. Entering then takes a visit code, and each is a chance.
    #[serde(default)]
    pub most_visit_codes: i16,
    /// A confirmed address, which enters once.
    #[serde(default)]
    pub needs_email: bool,
    /// The host, its team and the site's admins may not enter.
    #[serde(default)]
    pub bars_team: bool,
    /// Extra chances: one for each visit to the host while it is open.
    #[serde(default)]
    pub most_visit_chances: i16,
    /// And one for each friend who is brought in that time, and enters.
    #[serde(default)]
    pub most_friend_chances: i16,
}

impl Plan {
    pub fn has_guests(&self) -> bool {
        self.pool == Pool::Guests
    }

    pub fn takes_visit_codes(&self) -> bool {
        self.conditions.most_visit_codes > 0
    }

    /// Such chances are counted at the close. Until then, every entry is stored with one.
    pub fn has_earned_chances(&self) -> bool {
        self.conditions.most_visit_chances + self.conditions.most_friend_chances > 0
    }

    /// Whether entrants can have more chances than one another.
    pub fn has_chances(&self) -> bool {
        self.has_guests() || self.takes_visit_codes() || self.has_earned_chances()
    }

    pub fn version(&self) -> Version {
        if self.has_chances() {
            Version::Chances
        } else {
            Version::OneChanceEach
        }
    }

    pub fn revision(&self) -> Revision {
        Revision::of("plan", self)
    }

    pub fn closes_before_it_opens(&self) -> bool {
        self.opens_at
            .is_some_and(|opens_at| self.closes_at <= opens_at)
    }

    pub fn zone(&self) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC)
    }

    /// The same plan at the same times on the clock, whatever daylight saving does meanwhile.
    pub fn weeks_later(&self, weeks: i64) -> Result<Self> {
        self.weeks_later_in(weeks, &self.zone())
    }

    /// As [`Self::weeks_later`], on the clock of another zone.
    pub fn weeks_later_in(&self, weeks: i64, zone: &TimeZone) -> Result<Self> {
        let own_zone = self.zone();
        let shift = |moment: Moment| {
            let local = own_zone
                .to_datetime(moment.timestamp())
                .saturating_add(days(7 * weeks));
            zone.to_timestamp(local)
                .map(Moment::from)
                .map_err(Error::fault)
        };
        let mut later = Self {
            closes_at: shift(self.closes_at)?,
            opens_at: self.opens_at.map(shift).transpose()?,
            time_zone: zones::name(zone),
            ..self.clone()
        };
        // A time that the clocks skip moves on by an hour, and may pass the other.
        if let Some(opens_at) = self.opens_at
            && later.closes_before_it_opens()
        {
            later.opens_at = Some(Moment(later.closes_at.0 - (self.closes_at.0 - opens_at.0)));
        }
        if !later.conditions.entry_code.is_empty() {
            // Last week's guests know the old one.
            later.conditions.entry_code = rand::random_range(100_000..1_000_000).to_string();
        }
        Ok(later)
    }

    /// How many weeks later it would first close in the future: at least one.
    pub fn weeks_until_next(&self, now: Moment) -> i64 {
        (now.0 - self.closes_at.0).max(0) / days(7).as_micros() as i64 + 1
    }

    pub fn prize_name(&self, prize: usize) -> &str {
        self.prizes.get(prize).map_or("", |prize| &prize.name)
    }
}

impl TryFrom<String> for Plan {
    type Error = serde_json::Error;

    fn try_from(json: String) -> Result<Self, Self::Error> {
        serde_json::from_str(&json)
    }
}
