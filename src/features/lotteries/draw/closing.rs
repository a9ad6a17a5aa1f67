//! Closing and cancelling. Repeating either changes nothing.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::auto_draw::AutoDraw;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::LotteryId;
use crate::features::lotteries::enter::{addresses, earning, eligibility, source_tallies};
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::{awards, entrant_list, lottery};
use crate::features::lotteries::{Lottery, State};
use crate::services::audit::{self, Actor};
use crate::services::jobs;
use crate::store::sql::schema::lotteries;
use crate::store::{Store, Tx};

const WAIT_AFTER_FAILED_CLOSE: SignedDuration = SignedDuration::from_mins(1);

/// For a quiet site, on which no write comes along to do it.
pub fn close_on_time(store: &Store) -> Result<()> {
    let is_due = store.read_blocking(|db| Ok(!lottery::overdue(db.sql, db.now)?.is_empty()))?;
    if is_due {
        store.write_blocking(close_overdue)
    } else {
        Ok(())
    }
}

/// Runs before every write, so nothing done after the closing time can change who is in the list.
/// A lottery that can't be closed must not fail that write.
pub fn close_overdue(tx: &mut Tx) -> Result<()> {
    for id in lottery::overdue(tx.sql, tx.now)? {
        if let Err(error) = tx.try_step(|tx| close(tx, id, None))? {
            tracing::error!("lottery {id} could not be closed, and will be tried again: {error}");
            // If the row can't even be marked, the next write tries again.
            let _ = tx.try_step(|tx| put_off_closing(tx, id))?;
        }
    }
    Ok(())
}

fn put_off_closing(tx: &mut Tx, id: LotteryId) -> Result<()> {
    diesel::update(lotteries::table.find(id))
        .set(lotteries::retry_close_at.eq(tx.now + WAIT_AFTER_FAILED_CLOSE))
        .execute(tx.sql)?;
    Ok(())
}

pub fn close(tx: &mut Tx, id: LotteryId, actor: Actor) -> Result<()> {
    let lottery = lottery::requested(tx.sql, id)?;
    match lottery.state {
        State::Closed | State::Drawn => return Ok(()),
        State::Draft | State::Cancelled => return Err(StepRefusal::NotOpen.into()),
        State::Open if tx.now < lottery.plan.closes_at => ensure_may_close_early(&lottery, tx.now)?,
        State::Open => {}
    }
    eligibility::leave_out_the_ineligible(tx, &lottery)?;
    earning::fix(tx, &lottery)?;
    let list = entrant_list::fix(tx, &lottery)?;
    source_tallies::fix(tx, id)?;
    addresses::forget(tx, id)?;
    let closed = (
        lotteries::state.eq(State::Closed),
        lotteries::closed_at.eq(tx.now),
        lotteries::entrant_count.eq(list.entrants),
        lotteries::extra_chances.eq(list.chances - list.entrants),
        lotteries::entrants_sha256.eq(list.sha256),
    );
    diesel::update(lotteries::table.find(id))
        .set(closed)
        .execute(tx.sql)?;
    tx.announce(&[Event::Closed(id)])?;
    if lottery.plan.auto_draw {
        jobs::enqueue(tx, &AutoDraw { lottery: id })?;
    }
    audit::act("audit-closed").on_lottery(id).record(tx, actor)
}

fn ensure_may_close_early(lottery: &Lottery, now: Moment) -> Result<(), StepRefusal> {
    if lottery.is_upcoming(&now) {
        Err(StepRefusal::NotOpen)
    } else if lottery.plan.has_guests() && lottery.guest_count == 0 {
        Err(StepRefusal::NoGuestsYet)
    } else if lottery.plan.uses_drand {
        Err(StepRefusal::EarlyClose)
    } else {
        Ok(())
    }
}

/// A published proof stays published, and collected prizes stay collected.
pub fn cancel(tx: &mut Tx, id: LotteryId, reason: &str, actor: Actor) -> Result<()> {
    let lottery = lottery::requested(tx.sql, id)?;
    lottery.ensure_not_superseded()?;
    match lottery.state {
        State::Cancelled => return Ok(()),
        State::Draft => return Err(StepRefusal::NotOpen.into()),
        State::Open | State::Closed | State::Drawn => {}
    }
    let cancelled = (
        lotteries::state.eq(State::Cancelled),
        lotteries::cancel_reason.eq(reason),
        lotteries::cancelled_at.eq(tx.now),
        lotteries::opens_at.eq(lottery.opens_at.filter(|opens_at| tx.now < *opens_at)),
    );
    diesel::update(lotteries::table.find(id))
        .set(cancelled)
        .execute(tx.sql)?;
    awards::void_unclaimed(tx, id)?;
    addresses::forget(tx, id)?;
    tx.announce(&[Event::Cancelled(id)])?;
    audit::act("audit-cancelled")
        .on_lottery(id)
        .because(reason)
        .record(tx, actor)
}
