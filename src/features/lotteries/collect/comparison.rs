//! Hosts side by side, week by week.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::{Date, Weekday};
use jiff::tz::TimeZone;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::follows::growth;
use crate::features::lotteries::enter::source_tallies;
use crate::features::lotteries::rows::awards;
use crate::features::lotteries::rows::selection::Selection;
use crate::features::lotteries::views::cards::{self, Card};
use crate::features::vouchers::claim::Claim;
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
    /// In the order of [`Source::FIXED`].
    pub entrants_by_source: [i64; Source::FIXED.len()],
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
        Selection::within(reach).ending_between(db.sql, from, Moment(until.0 - 1))?;
    lotteries.retain(|lottery| {
        !(lottery.is_draft() || lottery.is_cancelled() || lottery.is_upcoming(&db.now))
    });
    let summaries = Summaries::load_for(
        Audience::Admins,
        db.sql,
        lotteries.iter().map(|lottery| lottery.plan.host),
    )?;
    let mut by_host: BTreeMap<DinerId, Vec<Card>> = BTreeMap::new();
    for card in cards::load(db, None, lotteries)? {
        by_host
            .entry(card.lottery.plan.host)
            .or_default()
            .push(card);
    }
    let times_open = |(host, cards): (&DinerId, &Vec<Card>)| {
        let times = cards.iter().map(|card| card.lottery.time_open(db.now));
        (*host, times.collect())
    };
    let times_open = by_host.iter().map(times_open).collect();
    let growths = growth::during_each(db.sql, times_open)?;
    let mut hosts = Vec::new();
    for (host, cards) in by_host {
        if let Some(host) = summaries.get(host) {
            let fans_gained = growths.get(&host.id).map_or(0, |growth| growth.gained);
            hosts.push(HostFigures::load(db, host, fans_gained, &cards, &weeks)?);
        }
    }
    Ok(Comparison { weeks, hosts })
}

impl HostFigures {
    fn load(
        db: &mut Reader,
        host: DinerSummary,
        fans_gained: i64,
        cards: &[Card],
        weeks: &[Moment],
    ) -> Result<Self> {
        let mut figures = Self {
            fans_gained,
            host,
            entrants_by_week: vec![0; weeks.len()],
            lotteries: cards.len() as u64,
            prizes_collected: 0,
            entrants_by_source: Default::default(),
        };
        for Card {
            lottery, entrants, ..
        } in cards
        {
            let week = weeks.iter().position(|start| *start <= lottery.ends_at());
            figures.entrants_by_week[week.unwrap_or(0)] += entrants;
            let awards = awards::held_in(db.sql, lottery.id)?;
            let collected = awards
                .iter()
                .filter(|award| award.claim(db.now) == Claim::Claimed);
            figures.prizes_collected += collected.count();
            for (source, entrants) in source_tallies::of(db.sql, lottery)? {
                let column = Source::FIXED
                    .iter()
                    .position(|listed| *listed == source.fixed_or_other());
                figures.entrants_by_source[column.unwrap_or_default()] += entrants;
            }
        }
        Ok(figures)
    }
}
