//! A lottery's prizes and who holds them, as far as they are revealed.

use std::ops::Range;

use serde::Deserialize;

use super::roster::{Entrant, Readers, Roster};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::Message;
use crate::base::ids::DinerId;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::{Number, Prize, Replacement};
use crate::features::lotteries::proof::tickets::{self, Draw};
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::outcome::{self, Outcome};
use crate::features::lotteries::rows::{entrant_list, entries};
use crate::features::vouchers::claim::Claim;
use crate::store::{Reader, Sql};
use crate::web::Frame;

/// The most tickets that one page hashes to see who is next. Past it, a successor is marked only once they hold the prize.
const MOST_HASHED: u64 = 2_000_000;

/// Of each prize.
const HOLDERS_PER_PAGE: usize = 100;

pub struct Board {
    pub prizes: Vec<PrizeResult>,
    pub has_proof: bool,
    /// Someone, on any page, has yet to collect.
    pub awaits_claims: bool,
    pub previous_page: Option<usize>,
    pub next_page: Option<usize>,
}

/// Which page of winners is wanted, as a query string has it. The first is 1.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct WinnersPage {
    winners: Option<u16>,
}

impl WinnersPage {
    pub fn numbered(number: u16) -> Self {
        Self {
            winners: Some(number),
        }
    }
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
    /// Holders on other pages.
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
        Self::load_holders(db, lottery, readers, 0..usize::MAX)
    }

    pub fn load_page(
        db: &mut Reader,
        lottery: &Lottery,
        readers: Readers,
        page: WinnersPage,
    ) -> Result<Self> {
        let number = usize::from(page.winners.unwrap_or(1).max(1));
        let places = (number - 1) * HOLDERS_PER_PAGE..number * HOLDERS_PER_PAGE;
        let board = Self::load_holders(db, lottery, readers, places.clone())?;
        let has_more = board
            .prizes
            .iter()
            .any(|prize| prize.holders.len() + prize.omitted > places.end);
        Ok(Self {
            previous_page: (number > 1).then(|| number - 1),
            next_page: has_more.then(|| number + 1),
            ..board
        })
    }

    /// With the holders at these places in each prize's list.
    fn load_holders(
        db: &mut Reader,
        lottery: &Lottery,
        readers: Readers,
        places: Range<usize>,
    ) -> Result<Self> {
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
            awaits_claims: false,
            previous_page: None,
            next_page: None,
        };
        if lottery.closed_at.is_some()
            && let Some(outcome) = outcome::outcome(db.sql, lottery.id)?
        {
            let awards = awards::all_in(db.sql, lottery.id)?;
            let shown: Vec<_> = board
                .prizes
                .iter()
                .flat_map(|prize| {
                    held(&awards, prize.index)
                        .skip(places.start)
                        .take(places.len())
                })
                .collect();
            let replaced = outcome
                .proof
                .replacements
                .iter()
                .flat_map(|change| [Some(change.out), change.successor]);
            let named = shown
                .iter()
                .map(|award| award.number())
                .chain(replaced.flatten());
            let roster = Roster::load(db.sql, lottery, readers, named)?;
            board.fill(&outcome, &awards, &shown, &roster, db.now);
        }
        Ok(board)
    }

    fn fill(
        &mut self,
        outcome: &Outcome,
        awards: &[Award],
        shown: &[&Award],
        roster: &Roster,
        now: Moment,
    ) {
        self.awaits_claims = awards
            .iter()
            .any(|award| award.claim(now) == Claim::Waiting);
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
            prize.holders = shown
                .iter()
                .copied()
                .filter(|award| award.prize == prize.index)
                .map(holder)
                .collect();
            prize.omitted = held(awards, prize.index).count() - prize.holders.len();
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
        let Some(outcome) = outcome::outcome(sql, lottery.id)? else {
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
        let draw = Draw {
            seed: &outcome.proof.seed,
            rules: &rules,
            stakes: &stakes,
        };
        for prize in self.prizes.iter_mut().filter(|prize| prize.has_begun()) {
            let successor = draw.successor(&outcome.proof, prize.index);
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

    /// For `potluck verify`: whether everyone who holds a prize by the proof is here, or on these pages together.
    /// A cancellation voids awards, and leaves the proof.
    pub fn extent(&self, lottery: &Lottery) -> &'static str {
        match self.prizes.iter().all(|prize| prize.omitted == 0) {
            _ if lottery.is_cancelled() => "some",
            true => "all",
            false => "paged",
        }
    }

    pub fn holders(&self) -> impl Iterator<Item = &Holder> {
        self.prizes.iter().flat_map(|place| &place.holders)
    }
}

fn held(awards: &[Award], prize: usize) -> impl Iterator<Item = &Award> {
    awards
        .iter()
        .filter(move |award| award.prize == prize && award.is_held)
}
