//! Lists of lotteries.

use diesel::prelude::*;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::features::follows::queries;
use crate::features::lotteries::{Lottery, State};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among, seek};
use crate::store::sql::dialect::{Backend, each_dialect};
use crate::store::sql::schema::lotteries;

/// A page shows no more open lotteries than this.
pub const MOST_OPEN: usize = 100;

/// Half a year at forty places. A list by state has the rest.
const MOST_NOT_OVER: i64 = 1100;

/// Which lotteries a list is of.
#[derive(Clone, Default)]
pub struct Selection {
    pub listing: Option<Listing>,
    /// `None` is any host.
    pub hosts: Option<Vec<DinerId>>,
    /// The unlisted and the held. Only an organiser's lists have them.
    pub includes_unlisted: bool,
}

/// A lottery's state as lists tell them apart.
#[derive(Clone, Copy, PartialEq)]
pub enum Listing {
    Upcoming,
    /// Closed, drawn, or cancelled after it opened.
    Past,
    /// As `Past`, less those that await their draw.
    Over,
    /// Those that are open, and those that are past.
    Opened,
    /// `Open` leaves out the upcoming.
    In(State),
}

impl Selection {
    pub fn listed(listing: Listing) -> Self {
        Self {
            listing: Some(listing),
            ..Self::default()
        }
    }

    /// All that an organiser may see.
    pub fn within(reach: &Reach) -> Self {
        let hosts = match reach {
            Reach::WholeSite => None,
            Reach::Places(places) => Some(places.clone()),
        };
        Self {
            listing: None,
            hosts,
            includes_unlisted: true,
        }
    }

    pub fn hosted_by(self, host: DinerId) -> Self {
        Self {
            hosts: Some(vec![host]),
            ..self
        }
    }

    /// Those that a diner could enter, which leaves out guest lists.
    pub fn soonest_first(&self, sql: &mut Sql) -> Result<Vec<Lottery>> {
        let soonest = self.rows().order((lotteries::closes_at, lotteries::id));
        load_enterable(sql, soonest, MOST_OPEN)
    }

    /// As [`Self::soonest_first`], with those of hosts whom the diner follows before the rest.
    pub fn nearest_to(&self, sql: &mut Sql, me: DinerId, count: usize) -> Result<Vec<Lottery>> {
        let is_followed = queries::is_followed_by("lotteries.host_id", me);
        load_enterable(
            sql,
            self.rows()
                .order((is_followed.desc(), lotteries::closes_at, lotteries::id)),
            count,
        )
    }

    /// Those that are neither drawn nor cancelled, drafts too.
    pub fn not_over(&self, sql: &mut Sql) -> QueryResult<Vec<Lottery>> {
        self.rows()
            .filter(lotteries::state.le(State::Closed))
            .order(lotteries::closes_at)
            .limit(MOST_NOT_OVER)
            .select(Lottery::as_select())
            .load(sql)
    }

    pub fn count(&self, sql: &mut Sql) -> QueryResult<i64> {
        self.rows().count().get_result(sql)
    }

    pub fn closing_between(
        &self,
        sql: &mut Sql,
        from: Moment,
        until: Moment,
    ) -> Result<Vec<Lottery>> {
        Ok(self
            .rows()
            .filter(lotteries::closes_at.between(from, until))
            .select(Lottery::as_select())
            .load(sql)?)
    }

    /// Those whose [`Lottery::ends_at`] is in that time.
    pub fn ending_between(
        &self,
        sql: &mut Sql,
        from: Moment,
        until: Moment,
    ) -> Result<Vec<Lottery>> {
        let has_ended = lotteries::closed_at
            .le(until)
            .or(lotteries::closes_at.le(until));
        let rows = self
            .rows()
            .filter(lotteries::closes_at.ge(from))
            .filter(has_ended);
        let mut found: Vec<Lottery> = rows.select(Lottery::as_select()).load(sql)?;
        found.retain(|lottery| lottery.ends_at() >= from);
        Ok(found)
    }

    /// The newest first.
    pub fn page(&self, sql: &mut Sql, cursor: Cursor) -> Result<Page<Lottery>> {
        let rows = seek!(
            sql,
            self.rows().select(Lottery::as_select()),
            cursor,
            lotteries::id
        )?;
        Ok(Page::new(cursor, rows, |lottery: &Lottery| {
            Key::of_id(lottery.id)
        }))
    }

    fn rows(&self) -> lotteries::BoxedQuery<'static, Backend> {
        let mut rows = lotteries::table.into_boxed();
        if !self.includes_unlisted {
            rows = rows
                .filter(lotteries::is_unlisted.eq(false))
                .filter(lotteries::is_held.eq(false));
        }
        if let Some(hosts) = &self.hosts {
            rows = rows.filter(among(lotteries::host_id, hosts));
        }
        let open = lotteries::state.eq(State::Open);
        match self.listing {
            None => rows,
            Some(Listing::Upcoming) => rows.filter(open).filter(lotteries::opens_at.is_not_null()),
            Some(Listing::In(State::Open)) => {
                rows.filter(open).filter(lotteries::opens_at.is_null())
            }
            Some(Listing::In(state)) => rows.filter(lotteries::state.eq(state)),
            Some(Listing::Over) => rows
                .filter(lotteries::state.ge(State::Drawn))
                .filter(lotteries::opens_at.is_null()),
            Some(Listing::Opened) => rows
                .filter(lotteries::state.ge(State::Open))
                .filter(lotteries::opens_at.is_null()),
            Some(Listing::Past) => rows
                .filter(lotteries::state.ge(State::Closed))
                .filter(lotteries::opens_at.is_null()),
        }
    }
}

fn load_enterable(
    sql: &mut Sql,
    rows: lotteries::BoxedQuery<'static, Backend>,
    count: usize,
) -> Result<Vec<Lottery>> {
    // Most guest lists are left out here, so that they take no others' places. One that is still empty goes below.
    let rows = rows
        .filter(lotteries::guest_count.eq(0))
        .limit(count as i64);
    let mut found: Vec<Lottery> = rows.select(Lottery::as_select()).load(sql)?;
    found.retain(|lottery| !lottery.plan.has_guests());
    Ok(found)
}

/// The listed ones that are open, the soonest to close first.
pub fn open_now(sql: &mut Sql) -> Result<Vec<Lottery>> {
    Selection::listed(Listing::In(State::Open)).soonest_first(sql)
}

/// Held, and neither drawn nor cancelled. `None` is any host.
pub fn on_hold(sql: &mut Sql, host: Option<DinerId>) -> QueryResult<Vec<Lottery>> {
    let hosted = Selection {
        hosts: host.map(|host| vec![host]),
        ..Selection::within(&Reach::WholeSite)
    };
    hosted
        .rows()
        .filter(lotteries::state.between(State::Open, State::Closed))
        .filter(lotteries::is_held)
        .select(Lottery::as_select())
        .load(sql)
}

/// For a query on `diners`. Most have never hosted one.
pub fn has_hosted() -> Condition {
    Condition::exists("lotteries WHERE lotteries.host_id = diners.id")
}

/// For a query on `diners`.
pub fn has_won() -> Condition {
    Condition::exists("awards WHERE awards.diner_id = diners.id")
}

/// For a profile: the latest that are listed and have opened.
pub fn hosted_by(sql: &mut Sql, host: DinerId, limit: i64) -> Result<Vec<Lottery>> {
    let published = lotteries::table
        .filter(lotteries::host_id.eq(host))
        .filter(lotteries::rules.is_not_null());
    let shown = published
        .filter(lotteries::is_unlisted.eq(false))
        .filter(lotteries::opens_at.is_null());
    Ok(each_dialect!(sql, |sql| {
        shown
            .order(lotteries::closes_at.desc())
            .limit(limit)
            .select(Lottery::as_select())
            .load(sql)
    })?)
}
