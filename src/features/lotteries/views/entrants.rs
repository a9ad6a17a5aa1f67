//! A page of those who are in a lottery, as everyone may see them.

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Page};
use crate::features::follows::rows::{self, DinerRow};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::stakes::Stake;
use crate::features::lotteries::rows::entries;
use crate::features::lotteries::rows::guest_list::{self, Guest};
use crate::store::Reader;

/// A guest has no row, only their number. Nor has a diner who is suspended or deleted after the close.
pub fn page(
    db: &mut Reader,
    me: Option<DinerId>,
    lottery: &Lottery,
    cursor: Cursor,
) -> Result<Page<(Stake, Option<DinerRow>)>> {
    if lottery.plan.has_guests() {
        let to_stake = |Guest {
                            number, chances, ..
                        }| (Stake { number, chances }, None);
        return Ok(guest_list::page(db.sql, lottery.id, cursor)?.map(to_stake));
    }
    let stakes = entries::entrants(db.sql, lottery, cursor)?;
    let ids: Vec<_> = stakes
        .items
        .iter()
        .map(|stake| DinerId(stake.number.0))
        .collect();
    let rows = rows::load(db, me, &ids)?;
    Ok(stakes.map(|stake| {
        let row = rows
            .iter()
            .find(|row| stake.number == row.summary.id.into());
        (stake, row.cloned())
    }))
}
