//! What an organiser can do about the weeks that follow a lottery.

use super::hosts;
use super::weeks::{self, LaterWeeks};
use crate::base::caller::Reach;
use crate::base::error::Result;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::Lottery;
use crate::store::Reader;

pub struct Outlook {
    pub may_repeat: bool,
    /// Where else it could be repeated.
    pub other_places: Vec<DinerSummary>,
    /// Its own week has yet to open.
    pub may_change: bool,
    pub later: LaterWeeks,
    pub later_hosts: Vec<DinerSummary>,
}

impl Outlook {
    pub fn load(db: &mut Reader, lottery: &Lottery, reach: &Reach) -> Result<Self> {
        let later = LaterWeeks::load(db.sql, db.now, lottery, reach)?;
        Ok(Self {
            may_change: weeks::is_changeable(lottery, db.now),
            later_hosts: later.hosts(db.sql)?,
            later,
            may_repeat: !lottery.is_draft()
                && !lottery.plan.has_guests()
                && !lottery.is_held
                && lottery.successor_id.is_none(),
            other_places: hosts::others(db.sql, reach, lottery.plan.host)?,
        })
    }

    /// The first week that can still be changed, at the same place if there is one.
    pub fn next_week(&self, lottery: &Lottery) -> Option<&Lottery> {
        let weeks = &self.later.lotteries;
        weeks
            .iter()
            .find(|week| week.plan.host == lottery.plan.host)
            .or(weeks.first())
    }
}
