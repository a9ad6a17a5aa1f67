//! A lottery's prizes and who holds them, as far as they are revealed.

use super::Lottery;
use super::collect::awards::{self, Award, Claim};
use super::draw::results;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::Reader;

pub struct Board {
    pub prizes: Vec<PrizeResult>,
    pub has_proof: bool,
}

pub struct PrizeResult {
    pub index: usize,
    pub name: String,
    pub count: usize,
    pub is_revealed: bool,
    pub holders: Vec<Holder>,
    pub changes: Vec<Change>,
}

/// An entrant, who is only a number once suspended or deleted.
pub struct Entrant {
    pub id: DinerId,
    pub summary: Option<DinerSummary>,
}

pub struct Holder {
    pub who: Entrant,
    pub award: Award,
    pub claim: Claim,
}

pub struct Change {
    pub out: Entrant,
    pub reason: String,
}

impl Entrant {
    pub fn new(id: DinerId, summaries: &Summaries) -> Self {
        Self { id, summary: summaries.get(id) }
    }

    /// What the form that replaces a winner calls them.
    pub fn handle_or_id(&self) -> String {
        self.summary.as_ref().map_or_else(|| self.id.to_string(), |summary| summary.handle.clone())
    }
}

impl Board {
    pub fn load(db: &mut Reader, lottery: &Lottery) -> Result<Self> {
        let outcome = if lottery.closed_at.is_some() { results::outcome(db.sql, lottery.id)? } else { None };
        let awards = if outcome.is_some() { awards::held_in(db.sql, lottery.id)? } else { Vec::new() };
        let changes = outcome.as_ref().map_or(&[][..], |outcome| &outcome.proof.replacements);
        let shown = awards.iter().map(|award| award.diner_id).chain(changes.iter().map(|change| change.out));
        let summaries = Summaries::load(db.sql, shown)?;
        let holder = |award: &Award| Holder {
            who: Entrant::new(award.diner_id, &summaries),
            claim: award.claim(db.now),
            award: award.clone(),
        };
        let prizes = lottery.plan.prizes.iter().enumerate().map(|(index, prize)| PrizeResult {
            index,
            name: prize.name.clone(),
            count: prize.count,
            is_revealed: outcome.as_ref().is_some_and(|outcome| outcome.is_revealed(index)),
            holders: awards.iter().filter(|award| award.prize == index).map(holder).collect(),
            changes: (changes.iter().filter(|change| change.prize == index))
                .map(|change| Change {
                    out: Entrant::new(change.out, &summaries),
                    reason: change.reason.clone(),
                })
                .collect(),
        });
        Ok(Self {
            prizes: prizes.collect(),
            has_proof: outcome.as_ref().is_some_and(|outcome| outcome.is_public()),
        })
    }

    pub fn has_replaced(&self, id: DinerId) -> bool {
        self.prizes.iter().flat_map(|place| &place.changes).any(|change| change.out.id == id)
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.prizes.iter().flat_map(|place| &place.holders)
    }
}
