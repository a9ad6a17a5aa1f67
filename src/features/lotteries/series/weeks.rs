//! Which lotteries make up a series.

use std::collections::BTreeSet;

use diesel::prelude::*;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::revision::Revision;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::draw::closing;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::lotteries::rows::lottery::Phase;
use crate::features::lotteries::{Lottery, State};
use crate::services::audit::Actor;
use crate::store::sql::schema::lotteries;
use crate::store::sql::visibility::Audience;
use crate::store::{Sql, Tx};

pub fn join(tx: &mut Tx, id: LotteryId, series: Option<LotteryId>, week: i64) -> Result<()> {
    diesel::update(lotteries::table.find(id))
        .set((
            lotteries::series_id.eq(series),
            lotteries::series_week.eq(week),
        ))
        .execute(tx.sql)?;
    Ok(())
}

/// Whether it can still be changed or skipped.
pub fn is_changeable(lottery: &Lottery, now: Moment) -> bool {
    lottery.is_upcoming(&now) && !lottery.plan.closes_before_it_opens()
}

/// The lotteries of one week and the later ones that have yet to open, the earliest first.
pub struct LaterWeeks {
    first_week: i64,
    pub lotteries: Vec<Lottery>,
}

/// Which of the later weeks a step is for.
#[derive(Clone, Default)]
pub struct Scope {
    /// `None` is every host.
    pub hosts: Option<Vec<DinerId>>,
    /// Counted from the first. `None` is all of them.
    pub weeks: Option<i64>,
}

impl LaterWeeks {
    /// At the places within reach. A lottery that is in no series stands alone.
    pub fn load(sql: &mut Sql, now: Moment, first: &Lottery, reach: &Reach) -> Result<Self> {
        let mut weeks = match first.series_id {
            None => vec![first.clone()],
            Some(series) => lotteries::table
                .filter(lotteries::series_id.eq(series))
                .filter(lotteries::series_week.ge(first.series_week))
                .filter(lotteries::state.eq(State::Open))
                .order((lotteries::series_week, lotteries::host_id))
                .select(Lottery::as_select())
                .load(sql)?,
        };
        weeks.retain(|week| is_changeable(week, now) && reach.includes(week.plan.host));
        Ok(Self {
            first_week: first.series_week,
            lotteries: weeks,
        })
    }

    /// As [`Self::load`], for a step that needs the first week itself not to have opened.
    pub fn to_change(sql: &mut Sql, now: Moment, first: &Lottery, reach: &Reach) -> Result<Self> {
        first.ensure_not_superseded()?;
        match first.phase(&now) {
            _ if is_changeable(first, now) => Self::load(sql, now, first, reach),
            Phase::Draft => Err(StepRefusal::NotPublished.into()),
            Phase::Cancelled => Err(StepRefusal::Cancelled.into()),
            Phase::Upcoming => Err(StepRefusal::NotOpen.into()),
            Phase::Open | Phase::Closed | Phase::Drawn => Err(StepRefusal::AlreadyOpened.into()),
        }
    }

    /// A changed week has a new id, so this covers their rules too.
    pub fn revision(&self) -> Revision {
        let ids: Vec<_> = self.lotteries.iter().map(|week| week.id).collect();
        Revision::of("weeks", ids)
    }

    pub fn hosts(&self, sql: &mut Sql) -> Result<Vec<DinerSummary>> {
        let ids: BTreeSet<_> = self.lotteries.iter().map(|week| week.plan.host).collect();
        let ids: Vec<_> = ids.into_iter().collect();
        Ok(Summaries::load_for(Audience::Admins, sql, ids.clone())?.in_order(&ids))
    }

    /// How many weeks there are from the first to this lottery's, both counted.
    pub fn weeks_through(&self, lottery: &Lottery) -> i64 {
        lottery.series_week - self.first_week + 1
    }

    pub fn within<'a>(&'a self, scope: &'a Scope) -> impl Iterator<Item = &'a Lottery> {
        self.lotteries.iter().filter(|week| {
            let is_soon_enough = scope
                .weeks
                .is_none_or(|most| self.weeks_through(week) <= most);
            is_soon_enough
                && scope
                    .hosts
                    .as_ref()
                    .is_none_or(|hosts| hosts.contains(&week.plan.host))
        })
    }

    /// Gives how many it cancelled.
    pub fn cancel(&self, tx: &mut Tx, scope: &Scope, reason: &str, actor: Actor) -> Result<usize> {
        for week in self.within(scope) {
            closing::cancel(tx, week.id, reason, actor)?;
        }
        Ok(self.within(scope).count())
    }
}
