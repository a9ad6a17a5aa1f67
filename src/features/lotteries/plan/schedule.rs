//! Lotteries that open later, and that come round every week.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use super::{Plan, drafts};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::diner;
use crate::features::follows::lists;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::selection::Selection;
use crate::features::lotteries::{Lottery, State, lottery};
use crate::features::notifications::{Event, inbox};
use crate::features::places::access::Reach;
use crate::services::audit::Actor;
use crate::services::jobs::{self, Attempt, Job};
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

pub const MOST_WEEKS: u32 = 26;
/// Longer than an automatic draw takes, with its wait for drand.
const CLASH: SignedDuration = SignedDuration::from_mins(10);
const NOTIFIED_PER_COMMIT: i64 = 2000;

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

/// When another lottery closes that could share a winner with this one, though both bar recent winners.
/// A win counts from its reveal, so the one that closes second may not yet see the first one's.
pub fn clash(sql: &mut Sql, lottery: &Lottery) -> Result<Option<Moment>> {
    let could_clash = |lottery: &Lottery| {
        lottery.state <= State::Open
            && lottery.plan.auto_draw
            && lottery.plan.conditions.no_winners_within_days > 0
    };
    if !could_clash(lottery) {
        return Ok(None);
    }
    let closes_at = lottery.plan.closes_at;
    let near = Selection::within(&Reach::WholeSite).closing_between(
        sql,
        closes_at - CLASH,
        closes_at + CLASH,
    )?;
    let other = near
        .iter()
        .find(|other| other.id != lottery.id && could_clash(other));
    Ok(other.map(|other| other.plan.closes_at))
}

/// Puts a lottery on the site's lists when its time comes. Entries go by the clock, and don't wait for this.
#[derive(Serialize, Deserialize)]
pub struct OpenLottery {
    pub lottery: LotteryId,
}

impl Job for OpenLottery {
    const KIND: &'static str = "open_lottery";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            diesel::update(lotteries::table.find(self.lottery))
                .set(lotteries::opens_at.eq(None::<Moment>))
                .execute(tx.sql)?;
            let lottery = lottery::get(tx.sql, self.lottery)?;
            let host = diner::get(tx.sql, lottery.plan.host)?;
            let is_for_everyone = !lottery.plan.is_unlisted && !lottery.plan.has_guests();
            if host.summary.is_place && host.is_active() && is_for_everyone {
                NotifyFans {
                    lottery: self.lottery,
                    before: (tx.now, DinerId(0)),
                }
                .tell_batch(tx)?;
            }
            Ok(())
        })
    }
}

/// Tells a place's fans that its lottery is open, newest first, a batch to a commit.
#[derive(Serialize, Deserialize)]
pub struct NotifyFans {
    lottery: LotteryId,
    /// When the last fan who was told followed, and who they are.
    before: (Moment, DinerId),
}

impl NotifyFans {
    fn tell_batch(&self, tx: &mut Tx) -> Result<()> {
        let lottery = lottery::get(tx.sql, self.lottery)?;
        if !lottery.is_open() {
            return Ok(());
        }
        let batch =
            lists::fans_before(tx.sql, lottery.plan.host, self.before, NOTIFIED_PER_COMMIT)?;
        inbox::notify(
            tx,
            &Vec::from_iter(batch.iter().map(|(_, fan)| *fan)),
            Event::Opened(self.lottery),
        )?;
        match batch.last() {
            Some(&before) if batch.len() as i64 == NOTIFIED_PER_COMMIT => {
                jobs::enqueue(tx, &Self { before, ..*self })
            }
            _ => Ok(()),
        }
    }
}

impl Job for NotifyFans {
    const KIND: &'static str = "notify_fans";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| self.tell_batch(tx))
    }
}
