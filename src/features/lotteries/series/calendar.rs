//! What repeating a lottery would publish, week by week and place by place.

use diesel::prelude::*;
use jiff::tz::TimeZone;

use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::lotteries::plan::form::usual_zone;
use crate::features::lotteries::rows::plan::Plan;
use crate::features::lotteries::{Lottery, State};
use crate::store::Sql;
use crate::store::sql::schema::lotteries;
use crate::web::site::Site;

pub struct Calendar<'a> {
    original: &'a Lottery,
    now: Moment,
    branches: Vec<Branch>,
}

/// One of the hosts.
struct Branch {
    host: DinerId,
    zone: TimeZone,
    /// Its published lotteries of this series, whose closing times are still to come.
    weeks: Vec<Lottery>,
}

pub struct Week {
    /// How many weeks after the original.
    pub number: i64,
    /// One for each host that has no such lottery in that week, or only a cancelled one.
    pub slots: Vec<Slot>,
}

pub struct Slot {
    pub plan: Plan,
    /// The host's series has gone past this week without it: it was cancelled, or left out.
    pub was_skipped: bool,
    /// The week's own lottery, if that was cancelled before it could open. It comes back as it was.
    pub to_restore: Option<Lottery>,
}

impl Week {
    pub fn is_new(&self) -> bool {
        self.number > 0 && self.slots.iter().any(|slot| !slot.was_skipped)
    }
}

impl<'a> Calendar<'a> {
    pub fn load(
        sql: &mut Sql,
        now: Moment,
        site: &Site,
        original: &'a Lottery,
        also_at: &[DinerId],
    ) -> Result<Self> {
        let own_host = original.plan.host;
        let mut branches = vec![Branch::load(
            sql,
            now,
            original,
            own_host,
            original.plan.zone(),
        )?];
        for &host in also_at.iter().filter(|host| **host != own_host) {
            let zone = usual_zone(sql, host, site)?.unwrap_or_else(|| original.plan.zone());
            branches.push(Branch::load(sql, now, original, host, zone)?);
        }
        Ok(Self {
            original,
            now,
            branches,
        })
    }

    /// From the original's own week, if other hosts could still have it, until `count` of them are new.
    pub fn weeks(&self, count: usize) -> Result<Vec<Week>> {
        let mut number = self.original.plan.weeks_until_next(self.now) - 1;
        let mut weeks: Vec<Week> = Vec::new();
        while weeks.iter().filter(|week| week.is_new()).count() < count {
            let week = self.week(number)?;
            if !week.slots.is_empty() {
                weeks.push(week);
            }
            number += 1;
        }
        Ok(weeks)
    }

    pub fn week(&self, number: i64) -> Result<Week> {
        let mut slots = Vec::new();
        for branch in &self.branches {
            let plan = self.plan_at(branch, number)?;
            let series_week = self.original.series_week + number;
            let is_that_week = |other: &&Lottery| match other.series_id {
                Some(_) => other.series_week == series_week,
                None => other.plan.closes_at == plan.closes_at,
            };
            let is_taken = branch
                .weeks
                .iter()
                .filter(is_that_week)
                .any(|other| !other.is_cancelled());
            if !is_taken && plan.closes_at > self.now {
                let was_skipped = branch.weeks.iter().any(|other| {
                    is_that_week(&other)
                        || other.series_id.is_some() && other.series_week > series_week
                });
                let mut cancelled = branch.weeks.iter().filter(is_that_week);
                let to_restore = cancelled.rfind(|other| self.can_restore(other)).cloned();
                slots.push(Slot {
                    plan: to_restore.as_ref().map_or(plan, |week| week.plan.clone()),
                    was_skipped,
                    to_restore,
                });
            }
        }
        Ok(Week { number, slots })
    }

    fn can_restore(&self, week: &Lottery) -> bool {
        let has_yet_to_open = week.opens_at.is_some_and(|opens_at| opens_at > self.now);
        has_yet_to_open && week.series_id.is_some() && week.successor_id.is_none()
    }

    /// With no opening time of its own, a later week opens as the week before it is due to close.
    fn plan_at(&self, branch: &Branch, number: i64) -> Result<Plan> {
        let original = &self.original.plan;
        let mut plan = original.weeks_later_in(number, &branch.zone)?;
        if plan.opens_at.is_none() && number > 0 {
            plan.opens_at = Some(original.weeks_later_in(number - 1, &branch.zone)?.closes_at);
        }
        plan.host = branch.host;
        if original.conditions.must_follow == Some(original.host) {
            plan.conditions.must_follow = Some(branch.host);
        }
        Ok(plan)
    }
}

impl Branch {
    fn load(
        sql: &mut Sql,
        now: Moment,
        original: &Lottery,
        host: DinerId,
        zone: TimeZone,
    ) -> Result<Self> {
        let mut weeks: Vec<Lottery> = lotteries::table
            .filter(lotteries::host_id.eq(host))
            .filter(lotteries::closes_at.gt(now))
            .filter(lotteries::state.ne(State::Draft))
            .select(Lottery::as_select())
            .load(sql)?;
        weeks.retain(|other| other.is_in_series_with(original));
        // Weeks that were repeated before series were recorded, or from another original, are known by their title and time.
        for other in &mut weeks {
            other.series_id = other
                .series_id
                .filter(|series| Some(*series) == original.series_id);
        }
        Ok(Self { host, zone, weeks })
    }
}
