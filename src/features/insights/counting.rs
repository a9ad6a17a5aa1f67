//! Turns events into changes of the tallies. All but entries go by the link through which the member joined.

use std::collections::HashMap;

use super::figure::Figure;
use super::returns::{self, DAYS_THAT_MATTER};
use super::tallies::{Cell, Changes, NO_PLACE};
use crate::base::calendar::{Day, Month};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::base::source::Source;
use crate::features::arrivals::arrival::{self, Arrival};
use crate::features::places::venues::Venues;
use crate::features::visits::visit::{self, VisitDay};
use crate::services::site_settings;
use crate::store::Tx;

/// One more, or one fewer, of something that happened at a moment.
struct Count {
    figure: Figure,
    more: i64,
    at: Moment,
    credit: Credit,
}

enum Credit {
    /// A place and a link.
    To(Option<DinerId>, Source),
    /// Whichever this member joined through.
    AsJoined(DinerId),
    /// A member, and the host that gave her something.
    Host(DinerId, DinerId),
}

impl Count {
    fn of(event: Event, now: Moment) -> Option<Self> {
        let (figure, more, at, credit) = match event {
            Event::Joined { place, source, .. } => {
                (Figure::Joined, 1, now, Credit::To(place, source))
            }
            Event::OffersAgreed(diner) => (Figure::AgreedToOffers, 1, now, Credit::AsJoined(diner)),
            Event::OffersWithdrawn { diner, agreed_at } => (
                Figure::AgreedToOffers,
                -1,
                agreed_at,
                Credit::AsJoined(diner),
            ),
            Event::VoucherGiven { diner, place } => {
                (Figure::VouchersGiven, 1, now, Credit::Host(diner, place))
            }
            Event::VoucherTakenBack {
                diner,
                place,
                given_at,
            } => (
                Figure::VouchersGiven,
                -1,
                given_at,
                Credit::Host(diner, place),
            ),
            Event::VoucherUsed { diner, place } => {
                (Figure::VouchersUsed, 1, now, Credit::Host(diner, place))
            }
            _ => return None,
        };
        Some(Self {
            figure,
            more,
            at,
            credit,
        })
    }
}

impl Credit {
    fn member(&self) -> Option<DinerId> {
        match *self {
            Self::To(..) => None,
            Self::AsJoined(diner) | Self::Host(diner, _) => Some(diner),
        }
    }

    fn place_and_link(&self, arrivals: &HashMap<DinerId, Arrival>) -> (DinerId, Source) {
        let arrival = self
            .member()
            .and_then(|diner| arrivals.get(&diner))
            .copied()
            .unwrap_or_default();
        match *self {
            Self::To(place, source) => (place.unwrap_or(NO_PLACE), source),
            Self::AsJoined(_) => (arrival.place.unwrap_or(NO_PLACE), arrival.source),
            Self::Host(_, host) if arrival.place == Some(host) => (host, arrival.source),
            Self::Host(_, host) => (host, Source::OTHER),
        }
    }
}

pub fn hear_of_members_and_vouchers(tx: &mut Tx, events: &[Event]) -> Result<()> {
    let counts: Vec<_> = events
        .iter()
        .filter_map(|event| Count::of(*event, tx.now))
        .collect();
    if counts.is_empty() {
        return Ok(());
    }
    let members: Vec<_> = counts
        .iter()
        .filter_map(|count| count.credit.member())
        .collect();
    let arrivals = arrival::of_each(tx.sql, &members)?;
    let credits: Vec<_> = counts
        .iter()
        .map(|count| count.credit.place_and_link(&arrivals))
        .collect();
    let venues = Venues::load(tx.sql, credits.iter().map(|(place, _)| *place))?;
    let site_zone = site_settings::zone(tx)?;
    let mut changes = Changes::default();
    for (count, (place, source)) in counts.iter().zip(credits) {
        let cell = Cell {
            month: Month::of(count.at, &venues.zone(place, &site_zone)),
            place: if venues.get(place).is_some() {
                place
            } else {
                NO_PLACE
            },
            source,
            figure: count.figure,
        };
        changes.add(cell, count.more);
    }
    Ok(changes.store(tx)?)
}

/// It works out the diner's part in the figures with the visit and without it, and stores the difference.
pub fn hear_of_visits(tx: &mut Tx, events: &[Event]) -> Result<()> {
    let changed: Vec<_> = events.iter().filter_map(changed_visit).collect();
    let days = || changed.iter().map(|(visit, _)| visit.day);
    let Some((first, last)) = days().min().zip(days().max()) else {
        return Ok(());
    };
    let diners: Vec<_> = changed.iter().map(|(visit, _)| visit.diner).collect();
    let standing = visit::days_of(
        tx.sql,
        &diners,
        first.plus(-DAYS_THAT_MATTER),
        last.plus(DAYS_THAT_MATTER),
    )?;
    let arrivals = arrival::of_each(tx.sql, &diners)?;
    let mut changes = Changes::default();
    for (visit, sign) in changed {
        let (place, source) = Credit::Host(visit.diner, visit.place).place_and_link(&arrivals);
        let is_another_there = |other: &&VisitDay| {
            other.diner == visit.diner && other.place == place && other.day != visit.day
        };
        let without: Vec<Day> = standing
            .iter()
            .filter(is_another_there)
            .map(|other| other.day)
            .collect();
        let with = [without.as_slice(), &[visit.day]].concat();
        for (days, more) in [(with, sign), (without, -sign)] {
            for (month, figure) in returns::part_in_figures(days) {
                changes.add(
                    Cell {
                        month,
                        place,
                        source,
                        figure,
                    },
                    more,
                );
            }
        }
    }
    Ok(changes.store(tx)?)
}

/// With 1 for one that was made, and -1 for one that was voided.
fn changed_visit(event: &Event) -> Option<(VisitDay, i64)> {
    match *event {
        Event::Visited { diner, place, day } => Some((VisitDay { diner, place, day }, 1)),
        Event::VisitVoided { diner, place, day } => Some((VisitDay { diner, place, day }, -1)),
        _ => None,
    }
}
