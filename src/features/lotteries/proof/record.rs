//! `rules.json` and `proof.json`. Published ones must verify for ever, so these formats only ever grow.

use std::collections::HashSet;
use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::columns::integer_column;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};

/// The most chances that one entrant can have.
pub const MOST_CHANCES: i16 = 100;
pub const MAX_PRIZES: usize = 20;
pub const MAX_PRIZE_COUNT: u32 = 1000;

integer_column!(
    /// What the record calls an entrant: a diner's id, or a guest's place in the list.
    Number
);

impl From<DinerId> for Number {
    fn from(diner: DinerId) -> Self {
        Self(diner.0)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A lottery has the oldest version that can describe it, so that older verifiers can check it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub enum Version {
    OneChanceEach = 1,
    /// Extra chances, or a guest list.
    Chances = 2,
}

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version as Self
    }
}

impl TryFrom<u32> for Version {
    type Error = String;

    fn try_from(number: u32) -> Result<Self, String> {
        match number {
            1 => Ok(Self::OneChanceEach),
            2 => Ok(Self::Chances),
            _ => Err(format!(
                "it is of version {number}, and this Potluck knows versions 1 and 2"
            )),
        }
    }
}

/// Whom a lottery draws from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pool {
    #[default]
    Diners,
    Guests,
}

/// The three files of a draw, byte for byte.
pub struct Record {
    pub rules: Vec<u8>,
    pub entrants: Vec<u8>,
    pub proof: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub version: Version,
    pub lottery: LotteryId,
    pub title: String,
    pub closes_at: Timestamp,
    pub one_prize_each: bool,
    /// From version 2 on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entrants: Option<Pool>,
    pub prizes: Vec<Prize>,
    pub chance: Promise,
    /// For readers. The computation depends on none of the fields from here on.
    #[serde(skip_deserializing)]
    pub conditions: serde_json::Value,
    #[serde(skip_deserializing)]
    pub claim_days: u32,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub opens_at: Option<Timestamp>,
    #[serde(skip_deserializing, skip_serializing_if = "String::is_empty")]
    pub terms: String,
    /// From version 2 on.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub chances: Option<Earning>,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    pub thanks: Option<serde_json::Value>,
}

/// How an entrant comes by their chances.
#[derive(Serialize)]
#[serde(tag = "earned_by", rename_all = "snake_case")]
pub enum Earning {
    /// The organiser's list gives each guest's.
    GuestList,
    /// One for each code.
    VisitCodes { most: i16 },
    /// One for entering, and one more for each visit and each friend.
    VisitsAndFriends {
        most_for_visits: i16,
        most_for_friends: i16,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prize {
    pub name: String,
    pub count: usize,
}

/// Where the chance will come from, fixed before anyone enters.
#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Promise {
    Sealed { commitment: String },
    Drand { chain: String, round: u64 },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Chance {
    Sealed { secret: String, witness: String },
    Drand { signature: String },
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub version: Version,
    pub rules_sha256: String,
    pub entrants_sha256: String,
    pub chance: Chance,
    pub seed: String,
    /// For each prize, as first drawn.
    pub winners: Vec<Vec<Number>>,
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub prize: usize,
    pub out: Number,
    /// `None` when nobody was left.
    #[serde(rename = "in")]
    pub successor: Option<Number>,
    pub reason: String,
}

impl Proof {
    /// Everyone who has ever held a prize.
    pub fn ever_held(&self, prize: usize) -> impl Iterator<Item = Number> {
        let successors = self.changes_to(prize).filter_map(|change| change.successor);
        self.winners
            .get(prize)
            .into_iter()
            .flatten()
            .copied()
            .chain(successors)
    }

    pub fn holders(&self, prize: usize) -> impl Iterator<Item = Number> {
        let replaced: HashSet<Number> = self.changes_to(prize).map(|change| change.out).collect();
        self.ever_held(prize)
            .filter(move |number| !replaced.contains(number))
    }

    pub fn changes_to(&self, prize: usize) -> impl Iterator<Item = &Replacement> {
        self.replacements
            .iter()
            .filter(move |change| change.prize == prize)
    }
}

pub fn to_json(file: &impl Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(file)? + "\n")
}
