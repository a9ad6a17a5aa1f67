//! A lottery's prizes and who holds them, as far as they are revealed.

use super::Lottery;
use super::collect::awards::{self, Award, Claim};
use super::draw::{entrant_list, results, tickets};
use super::enter::entries;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::store::{Reader, Sql};
use crate::web::Frame;

/// The most tickets that one page hashes to see who is next. Past it, a successor is marked only once they hold the prize.
const MOST_HASHED: u64 = 2_000_000;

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
    /// `None` until [`Board::look_ahead`] has found something to warn of.
    pub next_in_line: Option<NextInLine>,
}

/// What an organiser should know before replacing a winner.
#[derive(Clone, Copy, PartialEq)]
pub enum NextInLine {
    Nobody,
    /// Suspended or deleted.
    Gone,
}

impl PrizeResult {
    /// How many have held it, those who were replaced included.
    pub fn ever_held(&self) -> u64 {
        (self.holders.len() + self.changes.len()) as u64
    }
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
    pub has_successor: bool,
    pub reason: String,
}

impl Change {
    /// The catalogue key of what happened.
    pub fn words(&self) -> &'static str {
        if self.has_successor {
            "replaced"
        } else {
            "replaced-by-nobody"
        }
    }
}

impl Entrant {
    pub fn new(id: DinerId, summaries: &Summaries) -> Self {
        Self {
            id,
            summary: summaries.get(id),
        }
    }

    /// `None` if this reader gets only their number.
    pub fn shown(&self, f: &Frame) -> Option<&DinerSummary> {
        self.summary
            .as_ref()
            .filter(|summary| f.may_name(&summary.is_place))
    }

    pub fn handle_or_id(&self, f: &Frame) -> String {
        self.shown(f)
            .map_or_else(|| self.id.to_string(), |summary| summary.handle.clone())
    }
}

impl Board {
    pub fn load(db: &mut Reader, lottery: &Lottery) -> Result<Self> {
        let outcome = if lottery.closed_at.is_some() {
            results::outcome(db.sql, lottery.id)?
        } else {
            None
        };
        let awards = if outcome.is_some() {
            awards::held_in(db.sql, lottery.id)?
        } else {
            Vec::new()
        };
        let changes = outcome
            .as_ref()
            .map_or(&[][..], |outcome| &outcome.proof.replacements);
        let shown = awards
            .iter()
            .map(|award| award.diner_id)
            .chain(changes.iter().map(|change| change.out));
        let summaries = Summaries::load(db.sql, shown)?;
        let holder = |award: &Award| Holder {
            who: Entrant::new(award.diner_id, &summaries),
            claim: award.claim(db.now),
            award: award.clone(),
        };
        let prizes = lottery
            .plan
            .prizes
            .iter()
            .enumerate()
            .map(|(index, prize)| PrizeResult {
                index,
                name: prize.name.clone(),
                count: prize.count,
                is_revealed: outcome
                    .as_ref()
                    .is_some_and(|outcome| outcome.is_revealed(index)),
                holders: awards
                    .iter()
                    .filter(|award| award.prize == index)
                    .map(holder)
                    .collect(),
                changes: (changes.iter().filter(|change| change.prize == index))
                    .map(|change| Change {
                        out: Entrant::new(change.out, &summaries),
                        has_successor: change.successor.is_some(),
                        reason: change.reason.clone(),
                    })
                    .collect(),
                next_in_line: None,
            });
        Ok(Self {
            prizes: prizes.collect(),
            has_proof: outcome.as_ref().is_some_and(|outcome| outcome.is_public()),
        })
    }

    /// For the organiser: finds the prizes whose next in line is nobody, or could not collect.
    pub fn look_ahead(&mut self, sql: &mut Sql, lottery: &Lottery) -> Result<()> {
        let Some(outcome) = results::outcome(sql, lottery.id)? else {
            return Ok(());
        };
        let (rules, entrant_count) = (lottery.rules()?, lottery.entrants(0));
        let hidden = entries::hidden_entrants(sql, lottery.id)?;
        let is_worth_hashing =
            !hidden.is_empty() && entrant_count * self.prizes.len() as u64 <= MOST_HASHED;
        let entrants = if is_worth_hashing {
            entrant_list::load(sql, lottery.id)?
        } else {
            Vec::new()
        };
        for prize in self.prizes.iter_mut().filter(|prize| prize.is_revealed) {
            let successor = tickets::successor(&outcome.proof, &rules, &entrants, prize.index);
            if tickets::barred(&outcome.proof, &rules, prize.index).len() as u64 >= entrant_count {
                prize.next_in_line = Some(NextInLine::Nobody);
            } else if successor.is_some_and(|id| hidden.contains(&id)) {
                prize.next_in_line = Some(NextInLine::Gone);
            }
        }
        Ok(())
    }

    /// The replacement that took a prize from this diner, if one did.
    pub fn replacement_of(&self, id: &DinerId) -> Option<&Change> {
        self.prizes
            .iter()
            .flat_map(|prize| &prize.changes)
            .find(|change| change.out.id == *id)
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.prizes.iter().flat_map(|place| &place.holders)
    }
}
