//! Leaving a lottery that is still open.

use diesel::prelude::*;

use super::{chances, entering, waivers};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::diner;
use crate::features::lotteries::rows::entries::{self, Entry, Standing};
use crate::features::lotteries::{ENTRANTS, State};
use crate::store::Tx;
use crate::store::sql::schema::{entries as rows, lotteries};

/// Their visit codes stay spent, and count again if they enter again.
pub fn withdraw(tx: &mut Tx, id: LotteryId, me: DinerId) -> Result<()> {
    entering::open(tx, id)?;
    let entry = entries::find(tx.sql, id, me)?;
    entering::ensure_not_struck(entry.as_ref())?;
    if let Some(entry) = entry {
        diesel::delete(rows::table.find((id, me))).execute(tx.sql)?;
        waivers::end(tx, id, me)?;
        take_out_of_counts(tx, &entry)?;
    }
    Ok(())
}

/// For an account that becomes a place, and so could not collect a prize.
pub fn withdraw_from_all(tx: &mut Tx, diner: DinerId) -> Result<()> {
    let theirs = rows::table
        .inner_join(lotteries::table)
        .filter(rows::diner_id.eq(diner));
    let standing = theirs
        .filter(lotteries::state.eq(State::Open))
        .filter(rows::standing.eq(Standing::Stands));
    for id in standing.select(rows::lottery_id).load(tx.sql)? {
        withdraw(tx, id, diner)?;
    }
    Ok(())
}

pub(super) fn take_out_of_counts(tx: &mut Tx, entry: &Entry) -> Result<()> {
    tx.sets
        .remove(ENTRANTS.of(entry.lottery_id), &[entry.diner_id]);
    // A hidden diner's chances have left the count already.
    if diner::get(tx.sql, entry.diner_id)?.is_active() {
        chances::add_extra(tx, entry.lottery_id, 1 - entry.chances)?;
    }
    Ok(())
}
