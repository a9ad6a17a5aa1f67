//! Lotteries that come round every week.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::plan::drafts;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::rows::plan::Plan;
use crate::features::lotteries::{Lottery, State};
use crate::services::audit::Actor;
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

pub const MOST_WEEKS: u32 = 26;

/// Publishes the next `count` weeks that the host does not have yet. Each gets its own secret.
/// A lottery with no opening time of its own opens as the one before it closes.
pub fn repeat_weekly(tx: &mut Tx, id: LotteryId, count: u32, actor: Actor) -> Result<()> {
    let original = lottery::requested(tx.sql, id)?;
    if original.is_draft() {
        return Err(StepRefusal::NotPublished.into());
    }
    if original.plan.has_guests() {
        return Err(StepRefusal::RepeatedBanquet.into());
    }
    let mut week = original.plan.weeks_until_next(tx.now);
    let mut made = 0;
    while made < count {
        let mut plan = original.plan.weeks_later(week)?;
        if plan.closes_at > tx.now && !is_planned(tx.sql, &plan)? {
            plan.opens_at = plan
                .opens_at
                .or(Some(original.plan.weeks_later(week - 1)?.closes_at));
            let next = drafts::draft_like(tx, &original, &plan, actor)?;
            drafts::publish(tx, next, actor)?;
            made += 1;
        }
        week += 1;
    }
    Ok(())
}

fn is_planned(sql: &mut Sql, plan: &Plan) -> QueryResult<bool> {
    let same_time = lotteries::table
        .filter(lotteries::host_id.eq(plan.host))
        .filter(lotteries::closes_at.eq(plan.closes_at));
    let found: Vec<Lottery> = same_time
        .filter(lotteries::state.eq(State::Open))
        .select(Lottery::as_select())
        .load(sql)?;
    Ok(found.iter().any(|other| other.plan.title == plan.title))
}
