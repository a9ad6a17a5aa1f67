//! A lottery's prizes and who holds them, as far as they are revealed.

use super::Lottery;
use super::collect::awards::{self, Award, Claim};
use super::draw::record::{Number, Prize, Replacement};
use super::draw::results::Outcome;
use super::draw::tickets::Drum;
use super::draw::{entrant_list, results, tickets};
use super::enter::entries;
use super::roster::{Entrant, Readers, Roster};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::store::{Reader, Sql};
use crate::web::Frame;

/// The most tickets that one page hashes to see who is next. Past it, a successor is marked only once they hold the prize.
const MOST_HASHED: u64 = 2_000_000;

pub struct Board {
    pub prizes: Vec<PrizeResult>,
    pub has_proof: bool,
}

#[derive(Default)]
pub struct PrizeResult {
    pub index: usize,
    pub name: String,
    pub count: usize,
    /// All its winners are.
    pub is_revealed: bool,
    /// Of its winners as first drawn, how many are out, and how many are not.
    pub shown: usize,
    pub hidden: usize,
    pub holders: Vec<Holder>,
    /// Holders that [`Board::shorten`] dropped.
    pub omitted: usize,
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
    /// Some or all of its winners are out.
    pub fn has_begun(&self) -> bool {
        self.is_revealed || self.shown > 0
    }

    /// Those whom the organiser may still replace.
    pub fn replaceable(&self) -> Vec<&Holder> {
        self.holders
            .iter()
            .filter(|holder| holder.award.claimed_at.is_none())
            .collect()
    }

    /// How many have held it, those who were replaced included.
    pub fn ever_held(&self) -> u64 {
        (self.holders.len() + self.omitted + self.changes.len()) as u64
    }
}

pub struct Holder {
    pub who: Entrant,
    pub award: Award,
    pub claim: Claim,
}

pub struct Change {
    pub out: Entrant,
    pub successor: Option<Entrant>,
    pub reason: String,
}

impl Change {
    pub fn words(&self, f: &Frame) -> Message {
        let words = match &self.successor {
            Some(successor) => f.t("replaced").with("successor", successor.label(f)),
            None => f.t("replaced-by-nobody"),
        };
        words
            .with("who", self.out.label(f))
            .with("reason", &self.reason)
    }
}

impl Board {
    pub fn load(db: &mut Reader, lottery: &Lottery, readers: Readers) -> Result<Self> {
        let unrevealed = |(index, prize): (usize, &Prize)| PrizeResult {
            index,
            name: prize.name.clone(),
            count: prize.count,
            ..PrizeResult::default()
        };
        let mut board = Self {
            prizes: lottery
                .plan
                .prizes
                .iter()
                .enumerate()
                .map(unrevealed)
                .collect(),
            has_proof: false,
        };
        if lottery.closed_at.is_some()
            && let Some(outcome) = results::outcome(db.sql, lottery.id)?
        {
            let awards = awards::all_in(db.sql, lottery.id)?;
            let roster = Roster::load(db.sql, lottery, readers, awards.iter().map(Award::number))?;
            board.fill(&outcome, awards, &roster, db.now);
        }
        Ok(board)
    }

    fn fill(&mut self, outcome: &Outcome, awards: Vec<Award>, roster: &Roster, now: Moment) {
        self.has_proof = outcome.is_public();
        for (prize, drawn) in self.prizes.iter_mut().zip(&outcome.proof.winners) {
            let its_awards = || awards.iter().filter(|award| award.prize == prize.index);
            let holder = |award: &Award| Holder {
                who: roster.get(award.number()),
                claim: award.claim(now),
                award: award.clone(),
            };
            let change = |change: &Replacement| Change {
                out: roster.get(change.out),
                successor: change.successor.map(|number| roster.get(number)),
                reason: change.reason.clone(),
            };
            prize.holders = its_awards()
                .filter(|award| award.is_held)
                .map(holder)
                .collect();
            prize.changes = outcome.proof.changes_to(prize.index).map(change).collect();
            prize.hidden = outcome
                .proof
                .ever_held(prize.index)
                .count()
                .saturating_sub(its_awards().count());
            prize.shown = drawn.len().saturating_sub(prize.hidden);
            prize.is_revealed = outcome.is_revealed(prize.index);
        }
    }

    /// For the organiser: finds the prizes whose next in line is nobody, or could not collect.
    pub fn look_ahead(&mut self, sql: &mut Sql, lottery: &Lottery) -> Result<()> {
        let Some(outcome) = results::outcome(sql, lottery.id)? else {
            return Ok(());
        };
        let (rules, entrant_count) = (lottery.rules()?, lottery.entrants(0));
        let hidden = entries::hidden_stakes(sql, lottery.id)?;
        let is_worth_hashing =
            !hidden.is_empty() && lottery.chances(0) * self.prizes.len() as u64 <= MOST_HASHED;
        let stakes = if is_worth_hashing {
            entrant_list::load(sql, lottery)?
        } else {
            Vec::new()
        };
        let drum = Drum {
            seed: &outcome.proof.seed,
            rules: &rules,
            stakes: &stakes,
        };
        for prize in self.prizes.iter_mut().filter(|prize| prize.has_begun()) {
            let successor = drum.successor(&outcome.proof, prize.index);
            if tickets::barred(&outcome.proof, &rules, prize.index).len() as u64 >= entrant_count {
                prize.next_in_line = Some(NextInLine::Nobody);
            } else if hidden.iter().any(|stake| Some(stake.number) == successor) {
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
            .find(|change| change.out.number == Number::from(*id))
    }

    /// Keeps the first `most` holders.
    pub fn shorten(&mut self, most: usize) {
        let mut room = most;
        for prize in &mut self.prizes {
            prize.omitted = prize.holders.len().saturating_sub(room);
            prize.holders.truncate(room);
            room -= prize.holders.len();
        }
    }

    /// Whether it has everyone who holds a prize by the proof. A cancellation voids awards, and leaves the proof.
    pub fn is_whole(&self, lottery: &Lottery) -> bool {
        !lottery.is_cancelled() && self.prizes.iter().all(|prize| prize.omitted == 0)
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.prizes.iter().flat_map(|place| &place.holders)
    }
}
