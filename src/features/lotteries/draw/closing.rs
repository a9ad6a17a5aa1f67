//! Closing and cancelling. Repeating either changes nothing.

use diesel::prelude::*;

use super::entrant_list;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::enter::{eligibility, entries};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::{State, lottery};
use crate::features::notifications::inbox::{self, Kind};
use crate::services::audit::{self, Actor};
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

const NOTIFIED_PER_COMMIT: i64 = 2000;

/// Runs before every write, so nothing done after the closing time can change who is in the list.
pub fn close_overdue(tx: &mut Tx) -> Result<()> {
    lottery::overdue(tx.sql, tx.now)?.into_iter().try_for_each(|id| close(tx, id, None))
}

pub fn close(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<()> {
    let lottery = lottery::requested(tx.sql, id)?;
    match lottery.state {
        State::Closed | State::Drawn => return Ok(()),
        State::Draft | State::Cancelled => return Err(StepRefusal::NotOpen.into()),
        State::Open if lottery.plan.uses_drand && tx.now < lottery.plan.closes_at => {
            return Err(StepRefusal::EarlyClose.into());
        }
        State::Open => {}
    }
    eligibility::leave_out_the_ineligible(tx, &lottery)?;
    let (count, digest) = entrant_list::fix(tx, id)?;
    let closed = (
        lotteries::state.eq(State::Closed),
        lotteries::closed_at.eq(tx.now),
        lotteries::entrant_count.eq(count),
        lotteries::entrants_sha256.eq(digest),
    );
    diesel::update(lotteries::table.find(id)).set(closed).execute(tx.sql)?;
    notify(tx, id, Kind::Closed, DinerId(0))?;
    audit::act("audit-closed").on_lottery(id).record(tx, actor)
}

/// A published proof stays published, and collected prizes stay collected.
pub fn cancel(tx: &mut Tx, id: LotteryId, reason: &str, actor: Actor) -> Result<()> {
    match lottery::requested(tx.sql, id)?.state {
        State::Cancelled => return Ok(()),
        State::Draft => return Err(StepRefusal::NotOpen.into()),
        State::Open | State::Closed | State::Drawn => {}
    }
    let cancelled = (lotteries::state.eq(State::Cancelled), lotteries::cancel_reason.eq(reason));
    diesel::update(lotteries::table.find(id)).set(cancelled).execute(tx.sql)?;
    awards::void_unclaimed(tx, id)?;
    notify(tx, id, Kind::Cancelled, DinerId(0))?;
    audit::act("audit-cancelled").on_lottery(id).because(reason).record(tx, actor)
}

/// A lottery whose entrants have not all been told of its close or cancellation, and the last who has.
pub fn still_notifying(sql: &mut Sql) -> QueryResult<Option<(LotteryId, State, DinerId)>> {
    let columns = (lotteries::id, lotteries::state, lotteries::notified_through.assume_not_null());
    lotteries::table.filter(lotteries::notified_through.ge(0)).select(columns).first(sql).optional()
}

/// Tells another batch, and says whether there may be more.
pub fn notify_more(tx: &mut Tx) -> Result<bool> {
    let Some((id, state, last)) = still_notifying(tx.sql)? else { return Ok(false) };
    notify(tx, id, if state == State::Cancelled { Kind::Cancelled } else { Kind::Closed }, last)
        .map(|()| true)
}

fn notify(tx: &mut Tx, id: LotteryId, kind: Kind, after: DinerId) -> Result<()> {
    let batch = entries::entered_after(tx.sql, id, after, NOTIFIED_PER_COMMIT)?;
    if !batch.is_empty() {
        inbox::of_lottery(tx, &batch, kind, id)?;
    }
    let through = batch.get(NOTIFIED_PER_COMMIT as usize - 1);
    diesel::update(lotteries::table.find(id)).set(lotteries::notified_through.eq(through)).execute(tx.sql)?;
    Ok(())
}
