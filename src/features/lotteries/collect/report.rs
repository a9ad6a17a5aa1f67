//! What a lottery brought its host. Its cost grows with the host's fans, so only the report's page asks.

use super::thanking;
use crate::base::error::Result;
use crate::base::i18n::Message;
use crate::base::source::Source;
use crate::features::arrivals::links::Links;
use crate::features::follows::growth;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::enter::source_tallies;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::awards::{self, Award};
use crate::features::lotteries::rows::outcome;
use crate::features::lotteries::views::cards;
use crate::features::lotteries::views::roster::{Entrant, Readers, Roster};
use crate::features::vouchers::claim::Claim;
use crate::store::{Reader, Sql};

pub struct Report {
    pub entrants: u64,
    /// Diners who first followed the host while the lottery was open, whether or not they entered.
    pub fans_gained: i64,
    pub fans_kept: i64,
    pub claimed: usize,
    pub waiting: usize,
    pub expired: usize,
    pub thanks_given: i64,
    pub former_winners: Vec<FormerWinner>,
    /// Of the entrants, by the link that they came by.
    pub sources: Vec<(Message, i64)>,
}

/// Someone who won, and was then replaced or saw the lottery cancelled.
pub struct FormerWinner {
    pub award: Award,
    pub who: Entrant,
    /// A catalogue key.
    pub fate: &'static str,
    pub reason: String,
    pub successor: Option<Number>,
}

pub fn of(db: &mut Reader, lottery: &Lottery) -> Result<Report> {
    let fans = growth::during(db.sql, lottery.plan.host, vec![lottery.time_open(db.now)])?;
    let (awards, now) = (awards::held_in(db.sql, lottery.id)?, db.now);
    let count = |claim| {
        awards
            .iter()
            .filter(|award| award.claim(now) == claim)
            .count()
    };
    Ok(Report {
        entrants: cards::load_one(db, None, lottery.clone())?.entrants,
        fans_gained: fans.gained,
        fans_kept: fans.kept,
        claimed: count(Claim::Claimed),
        waiting: count(Claim::Waiting),
        expired: count(Claim::Expired),
        thanks_given: thanking::progress(db.sql, lottery.id)?.given,
        former_winners: former_winners(db.sql, lottery)?,
        sources: by_source(db.sql, lottery)?,
    })
}

/// Each fixed source, and then each named link that brought anyone.
fn by_source(sql: &mut Sql, lottery: &Lottery) -> Result<Vec<(Message, i64)>> {
    let links = Links::of(sql, &[lottery.plan.host])?;
    let mut counts = Source::FIXED.map(|source| (source, 0)).to_vec();
    for (source, entrants) in source_tallies::of(sql, lottery)? {
        let source = links.known_at(lottery.plan.host, source);
        match counts.iter_mut().find(|(listed, _)| *listed == source) {
            Some((_, count)) => *count += entrants,
            None => counts.push((source, entrants)),
        }
    }
    Ok(counts
        .into_iter()
        .map(|(source, count)| (links.name_of(source), count))
        .collect())
}

pub fn former_winners(sql: &mut Sql, lottery: &Lottery) -> Result<Vec<FormerWinner>> {
    let Some(outcome) = outcome::outcome(sql, lottery.id)? else {
        return Ok(Vec::new());
    };
    let mut awards = awards::all_in(sql, lottery.id)?;
    awards.retain(|award| !award.is_held);
    let roster = Roster::load(
        sql,
        lottery,
        Readers::Team,
        awards.iter().map(Award::number),
    )?;
    let describe = |award: Award| {
        let change = outcome
            .proof
            .changes_to(award.prize)
            .find(|change| change.out == award.number());
        let (fate, reason) = match change {
            Some(change) if change.successor.is_some() => ("fate-replaced", change.reason.clone()),
            Some(change) => ("fate-withdrawn", change.reason.clone()),
            None => (
                "fate-cancelled",
                lottery.cancel_reason.clone().unwrap_or_default(),
            ),
        };
        let successor = change.and_then(|change| change.successor);
        FormerWinner {
            who: roster.get(award.number()),
            award,
            fate,
            reason,
            successor,
        }
    };
    Ok(awards.into_iter().map(describe).collect())
}
