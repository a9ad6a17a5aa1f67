//! What an organiser decides about a lottery.

pub mod drafts;
pub mod form;
pub mod pages;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::draw::record::Prize;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;

/// Stored as JSON: a new field needs `#[serde(default)]`.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
}

/// Zero, or empty, is no condition.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conditions {
    pub must_follow: Option<DinerId>,
    pub min_account_days: u32,
    pub no_winners_within_days: u32,
    pub entry_code: String,
}

impl Plan {
    pub fn zone(&self) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or(TimeZone::UTC)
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
