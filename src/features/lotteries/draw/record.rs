//! `rules.json` and `proof.json`. Published ones must verify for ever, so these formats only ever grow.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};

pub const VERSION: u32 = 1;

/// The three files of a draw, byte for byte.
pub struct Record {
    pub rules: Vec<u8>,
    pub entrants: Vec<u8>,
    pub proof: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub struct Rules {
    pub version: u32,
    pub lottery: LotteryId,
    pub title: String,
    pub closes_at: Timestamp,
    pub one_prize_each: bool,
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
}

#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub version: u32,
    pub rules_sha256: String,
    pub entrants_sha256: String,
    pub chance: Chance,
    pub seed: String,
    /// For each prize, as first drawn.
    pub winners: Vec<Vec<DinerId>>,
    pub replacements: Vec<Replacement>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Replacement {
    pub prize: usize,
    pub out: DinerId,
    /// `None` when nobody was left.
    #[serde(rename = "in")]
    pub successor: Option<DinerId>,
    pub reason: String,
}

impl Proof {
    /// Everyone who has ever held a prize.
    pub fn ever_held(&self, prize: usize) -> impl Iterator<Item = DinerId> {
        let successors = self.changes_to(prize).filter_map(|change| change.successor);
        self.winners
            .get(prize)
            .into_iter()
            .flatten()
            .copied()
            .chain(successors)
    }

    pub fn holders(&self, prize: usize) -> impl Iterator<Item = DinerId> {
        self.ever_held(prize)
            .filter(move |id| self.changes_to(prize).all(|change| change.out != *id))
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
