//! The figures of some months and places, and the ways to add them up.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::figure::{Figure, Figures};
use super::tallies::{self, Cell, NO_PLACE};
use crate::base::calendar::Month;
use crate::base::caller::Reach;
use crate::base::clock::days;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::features::arrivals::links::Links;
use crate::features::lotteries::enter::source_tallies;
use crate::features::places::Place;
use crate::store::Reader;

pub struct Report {
    cells: Vec<(Cell, i64)>,
    /// Those within reach, in the order of the site's lists.
    pub places: Vec<Place>,
    pub links: Links,
}

impl Report {
    /// `places` are all the site's.
    pub fn load(
        db: &mut Reader,
        reach: &Reach,
        mut places: Vec<Place>,
        [first, last]: [Month; 2],
        site_zone: &TimeZone,
    ) -> Result<Self> {
        places.retain(|place| reach.includes(place.id()));
        let zones: BTreeMap<_, _> = places
            .iter()
            .map(|place| (place.id(), place.zone(site_zone)))
            .collect();
        let mut cells = tallies::between(db.sql, first, last, reach)?;

        // Every zone is within a day of UTC.
        let from = first.start(&TimeZone::UTC) - days(1);
        let until = last.plus(1).start(&TimeZone::UTC) + days(1);
        for turnout in source_tallies::turnouts(db, reach, from, until)? {
            let (place, zone) = zones
                .get_key_value(&turnout.host)
                .unwrap_or((&NO_PLACE, site_zone));
            let month = Month::of(turnout.at, zone);
            if (first..=last).contains(&month) {
                cells.push((
                    Cell {
                        month,
                        place: *place,
                        source: turnout.source,
                        figure: Figure::Entered,
                    },
                    turnout.entrants,
                ));
            }
        }

        let links = Links::of(db.sql, &zones.into_keys().collect::<Vec<_>>())?;
        for (cell, _) in &mut cells {
            cell.source = links.known_at(cell.place, cell.source);
        }
        Ok(Self {
            cells,
            places,
            links,
        })
    }

    /// A cell for which `group` gives `None` is left out.
    pub fn sums_by<Key: Ord>(
        &self,
        group: impl Fn(&Cell) -> Option<Key>,
    ) -> BTreeMap<Key, Figures> {
        let mut sums: BTreeMap<Key, Figures> = BTreeMap::new();
        for (cell, total) in &self.cells {
            if let Some(key) = group(cell) {
                *sums.entry(key).or_default() += (cell.figure, *total);
            }
        }
        sums
    }

    /// Of one month, or of all. Every place has a row, and so has "no place" if it has any figure.
    pub fn by_place(&self, month: Option<Month>) -> Vec<(Message, Figures)> {
        let mut sums = self.sums_by(|cell| is_in(cell, month).then_some(cell.place));
        let mut rows = Vec::new();
        for place in &self.places {
            rows.push((
                self.name_of(place.id()),
                sums.remove(&place.id()).unwrap_or_default(),
            ));
        }
        rows.extend(
            sums.into_iter()
                .map(|(place, figures)| (self.name_of(place), figures)),
        );
        rows
    }

    /// Only those that have any figure. With several places, a named link has its place's name too.
    pub fn by_link(&self, month: Option<Month>) -> Vec<(Message, Figures)> {
        let name = |source| match self.links.find(source) {
            Some(link) if self.places.len() > 1 => message("link-at-place")
                .with("name", &link.name)
                .with_message("place", &self.name_of(link.place_id)),
            _ => self.links.name_of(source),
        };
        let sums = self.sums_by(|cell| is_in(cell, month).then_some(cell.source));
        sums.into_iter()
            .rev()
            .map(|(source, figures)| (name(source), figures))
            .collect()
    }

    pub fn total(&self, month: Option<Month>) -> Figures {
        self.sums_by(|cell| is_in(cell, month).then_some(()))
            .remove(&())
            .unwrap_or_default()
    }

    pub fn place(&self, id: DinerId) -> Option<&Place> {
        self.places.iter().find(|place| place.id() == id)
    }

    fn name_of(&self, id: DinerId) -> Message {
        match self.place(id) {
            Some(place) => message("source-named").with("name", &place.account.summary.name),
            None => message("no-place"),
        }
    }
}

fn is_in(cell: &Cell, month: Option<Month>) -> bool {
    month.is_none_or(|month| cell.month == month)
}
