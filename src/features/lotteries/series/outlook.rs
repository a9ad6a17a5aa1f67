//! What an organiser can do about the weeks that follow a lottery.

use super::hosts;
use crate::base::caller::Reach;
use crate::base::error::Result;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::Lottery;
use crate::store::Reader;

pub struct Outlook {
    pub may_repeat: bool,
    /// Where else it could be repeated.
    pub other_places: Vec<DinerSummary>,
}

impl Outlook {
    pub fn load(db: &mut Reader, lottery: &Lottery, reach: &Reach) -> Result<Self> {
        Ok(Self {
            may_repeat: !lottery.is_draft()
                && !lottery.plan.has_guests()
                && lottery.successor_id.is_none(),
            other_places: hosts::others(db.sql, reach, lottery.plan.host)?,
        })
    }
}
