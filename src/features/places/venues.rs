//! What it takes to name a place, and to tell its time.

use std::collections::HashMap;

use diesel::prelude::*;
use jiff::tz::TimeZone;

use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::store::Sql;
use crate::store::sql::conditions::{MAX_IDS, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{diners, places};
use crate::store::sql::visibility::{Audience, Status};

#[derive(Clone, Queryable)]
pub struct Venue {
    pub summary: DinerSummary,
    status: Status,
    time_zone: String,
}

impl Venue {
    /// An admin has not closed it.
    pub fn is_open(&self) -> bool {
        Audience::Everyone.sees(self.status)
    }

    pub fn zone(&self, sites: &TimeZone) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or_else(|_| sites.clone())
    }
}

/// Places by id, the closed ones too. A person who hosts a lottery is not among them.
#[derive(Default)]
pub struct Venues(HashMap<DinerId, Venue>);

impl Venues {
    pub fn load(sql: &mut Sql, ids: impl IntoIterator<Item = DinerId>) -> QueryResult<Self> {
        let mut ids: Vec<_> = ids.into_iter().collect();
        ids.sort_unstable();
        ids.dedup();
        let mut venues = HashMap::new();
        for ids in ids.chunks(MAX_IDS) {
            let rows = places::table
                .inner_join(diners::table)
                .filter(among(places::diner_id, ids));
            let rows: Vec<Venue> = each_dialect!(sql, |sql| rows
                .select((DinerSummary::as_select(), diners::status, places::time_zone))
                .load(sql))?;
            venues.extend(rows.into_iter().map(|venue| (venue.summary.id, venue)));
        }
        Ok(Self(venues))
    }

    pub fn get(&self, id: DinerId) -> Option<&Venue> {
        self.0.get(&id)
    }

    pub fn zone(&self, id: DinerId, sites: &TimeZone) -> TimeZone {
        self.get(id)
            .map_or_else(|| sites.clone(), |venue| venue.zone(sites))
    }

    /// The names of those that are open, on one line.
    pub fn open_names(&self, ids: &[DinerId]) -> String {
        let open = ids
            .iter()
            .filter_map(|id| self.get(*id))
            .filter(|venue| venue.is_open());
        let names: Vec<_> = open.map(|venue| venue.summary.name.as_str()).collect();
        names.join(" · ")
    }
}
