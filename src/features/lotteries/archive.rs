//! Over the years, finished lotteries' sets would fill most of Redis.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::{ENTRANTS, State};
use crate::base::clock::days;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::store::Tx;
use crate::store::sql::conditions::among;
use crate::store::sql::schema::lotteries;

const AFTER_THE_CLOSE: SignedDuration = days(30);

/// One that was cancelled while open has no fixed count, and keeps its set.
pub fn archive_some(tx: &mut Tx) -> Result<usize> {
    let due = lotteries::table
        .filter(lotteries::is_archived.eq(false))
        .filter(lotteries::closed_at.lt(tx.now - AFTER_THE_CLOSE))
        .filter(lotteries::state.gt(State::Closed));
    let due: Vec<LotteryId> = due.select(lotteries::id).limit(64).load(tx.sql)?;
    if due.is_empty() {
        return Ok(0);
    }
    for id in &due {
        tx.sets.unlink(ENTRANTS.of(*id));
    }
    Ok(
        diesel::update(lotteries::table.filter(among(lotteries::id, &due)))
            .set(lotteries::is_archived.eq(true))
            .execute(tx.sql)?,
    )
}
