//! Hosts side by side, week by week.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;

use super::report;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::lotteries::enter::source::Source;
use crate::features::lotteries::selection::Selection;
use crate::features::places::access::Reach;
use crate::store::Reader;
use crate::store::sql::visibility::Audience;

const WEEKS: i64 = 8;

pub struct Comparison {
    /// When each week's Monday starts, the newest first.
    pub weeks: Vec<Moment>,
    pub hosts: Vec<HostFigures>,
}

/// Of the lotteries that close in those weeks, less the cancelled ones and those that have not opened.
pub struct HostFigures {
    pub host: DinerSummary,
    pub entrants_by_week: Vec<u64>,
    pub lotteries: u64,
    pub fans_gained: i64,
    pub prizes_collected: usize,
    /// In the order of [`Source::ALL`].
    pub entrants_by_source: [i64; Source::ALL.len()],
}

pub fn load(db: &mut Reader, reach: &Reach, zone: &TimeZone) -> Result<Comparison> {
    let today = zone.to_datetime(db.now.timestamp()).date();
    let monday = today.saturating_sub(i64::from(today.weekday().since(Weekday::Monday)).days());
    let start_of = |day: Date| {
        zone.to_timestamp(day.into())
            .map(Moment::from)
            .map_err(Error::fault)
    };
    let weeks: Vec<Moment> = (0..WEEKS)
        .map(|ago| start_of(monday.saturating_sub(ago.weeks())))
        .collect::<Result<_>>()?;
    let (from, until) = (
        weeks[weeks.len() - 1],
        start_of(monday.saturating_add(1.week()))?,
    );

    let mut lotteries =
        Selection::within(reach).closing_between(db.sql, from, Moment(until.0 - 1))?;
    lotteries
        .retain(|lottery| !(lottery.is_draft() || lottery.is_cancelled() || lottery.is_upcoming()));
    let summaries = Summaries::load_for(
        Audience::Admins,
        db.sql,
        lotteries.iter().map(|lottery| lottery.plan.host),
    )?;
    let mut hosts: BTreeMap<DinerId, HostFigures> = BTreeMap::new();
    for lottery in &lotteries {
        let Some(host) = summaries.get(lottery.plan.host) else {
            continue;
        };
        let figures = hosts
            .entry(host.id)
            .or_insert_with(|| HostFigures::new(host));
        let week = weeks
            .iter()
            .position(|start| *start <= lottery.plan.closes_at)
            .unwrap_or(0);
        figures.add(week, &report::of(db, lottery)?);
    }
    Ok(Comparison {
        weeks,
        hosts: hosts.into_values().collect(),
    })
}

impl HostFigures {
    fn new(host: DinerSummary) -> Self {
        let entrants_by_week = vec![0; WEEKS as usize];
        Self {
            host,
            entrants_by_week,
            lotteries: 0,
            fans_gained: 0,
            prizes_collected: 0,
            entrants_by_source: Default::default(),
        }
    }

    fn add(&mut self, week: usize, report: &report::Report) {
        self.entrants_by_week[week] += report.entrants;
        self.lotteries += 1;
        self.fans_gained += report.fans_gained;
        self.prizes_collected += report.claimed;
        for (count, source) in self.entrants_by_source.iter_mut().zip(&Source::ALL) {
            *count += report.entrants_from(source);
        }
    }
}
