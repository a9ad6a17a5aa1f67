//! The lotteries that are not over, with this week's first, and each series folded into one row.

use super::cards::{self, Card};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::lottery::Phase;
use crate::store::Reader;

pub struct AgendaRow {
    pub card: Card,
    /// The same host's weeks of its series that open after it.
    pub later: Vec<Lottery>,
}

pub fn load(db: &mut Reader, mut lotteries: Vec<Lottery>) -> Result<Vec<AgendaRow>> {
    lotteries.sort_by_key(|lottery| (rank(lottery, db.now), lottery.plan.closes_at, lottery.id));
    let mut leading: Vec<Lottery> = Vec::new();
    let mut later: Vec<Vec<Lottery>> = Vec::new();
    for lottery in lotteries {
        match leading
            .iter()
            .position(|lead| folds_under(&lottery, lead, db.now))
        {
            Some(row) => later[row].push(lottery),
            None => {
                leading.push(lottery);
                later.push(Vec::new());
            }
        }
    }
    let rows = cards::load(db, None, leading)?.into_iter().zip(later);
    Ok(rows
        .map(|(card, later)| AgendaRow { card, later })
        .collect())
}

fn rank(lottery: &Lottery, now: Moment) -> u8 {
    match lottery.phase(&now) {
        Phase::Open => 0,
        Phase::Closed => 1,
        Phase::Upcoming => 2,
        Phase::Draft | Phase::Drawn | Phase::Cancelled => 3,
    }
}

fn folds_under(week: &Lottery, lead: &Lottery, now: Moment) -> bool {
    let can_lead = lead.is_open(&now) || lead.is_upcoming(&now);
    week.is_upcoming(&now)
        && can_lead
        && week.is_in_series_with(lead)
        && week.plan.host == lead.plan.host
}
