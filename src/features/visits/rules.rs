//! Whether a code makes a visit: the one rule, for the page that shows the button and for the press.

use jiff::tz::TimeZone;

use super::codes::code::{self, Browser, CodeState, IssuedCode, PlaceCode};
use super::refusal::VisitRefusal;
use super::visit::{self, Visit, VisitDay};
use crate::base::calendar::Day;
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::{Diner, Role, diner};
use crate::features::places::team;
use crate::features::places::venues::{Venue, Venues};
use crate::store::Sql;

/// What the rule must know about some codes, and the diners who have them.
pub struct VisitRules {
    now: Moment,
    site_zone: TimeZone,
    codes: Vec<IssuedCode>,
    /// Those that the codes have made already.
    made: Vec<Visit>,
    venues: Venues,
    diners: Vec<Diner>,
    seats: Vec<(DinerId, DinerId)>,
    recent: Vec<VisitDay>,
}

pub enum Ruling<'a> {
    /// It would be a visit on this day.
    New(&'a IssuedCode, Day),
    /// This diner has spent it already.
    Counted(&'a Visit),
}

impl VisitRules {
    pub fn load(
        sql: &mut Sql,
        now: Moment,
        site_zone: TimeZone,
        codes: &[PlaceCode],
        diners: &[DinerId],
    ) -> Result<Self> {
        let codes = code::find_all(sql, codes)?;
        let spent = codes
            .iter()
            .filter(|issued| issued.state == CodeState::Spent);
        let spent: Vec<_> = spent.map(|issued| issued.code).collect();
        // Every zone is within a day of UTC.
        let today = Day::of(now, &TimeZone::UTC);
        let printed = codes.iter().filter_map(|issued| issued.printed_at);
        let earliest = Day::of(printed.min().unwrap_or(now), &TimeZone::UTC);
        Ok(Self {
            made: visit::made_by(sql, &spent)?,
            venues: Venues::load(sql, codes.iter().map(|issued| issued.place_id))?,
            diners: diner::get_all(sql, diners)?,
            seats: team::seats_of(sql, diners)?,
            recent: visit::days_of(sql, diners, earliest.plus(-1), today.plus(1))?,
            now,
            site_zone,
            codes,
        })
    }

    pub fn venue_of(&self, code: PlaceCode) -> Option<&Venue> {
        self.venues.get(self.issued(code).ok()?.place_id)
    }

    /// `me` is `None` for a guest.
    pub fn judge(
        &self,
        code: PlaceCode,
        me: Option<DinerId>,
        browser: Browser,
    ) -> Result<Ruling<'_>> {
        let issued = self.issued(code)?;
        match self
            .made
            .iter()
            .find(|visit| visit.code == code && Some(visit.diner_id) == me)
        {
            Some(visit) if visit.is_void() => return Err(VisitRefusal::Void.into()),
            Some(visit) => return Ok(Ruling::Counted(visit)),
            None => issued.ensure_free_for(browser, self.now)?,
        }
        let venue = self.venue_of(code).filter(|venue| venue.is_open());
        let zone = venue
            .ok_or(VisitRefusal::PlaceClosed)?
            .zone(&self.site_zone);
        let day = Day::of(issued.printed_at.unwrap_or(self.now), &zone);
        if let Some(diner) = me {
            let visit = VisitDay {
                diner,
                place: issued.place_id,
                day,
            };
            self.ensure_may_visit(visit, Day::of(self.now, &zone))?;
        }
        Ok(Ruling::New(issued, day))
    }

    fn ensure_may_visit(&self, visit: VisitDay, today: Day) -> Result<()> {
        let diner = self
            .diners
            .iter()
            .find(|diner| diner.id() == visit.diner && diner.is_active());
        // The site's own staff can give codes at every place.
        let serves_everywhere = diner.ok_or(Error::SignInFirst)?.role >= Role::Staff;
        if serves_everywhere || self.seats.contains(&(visit.diner, visit.place)) {
            Err(VisitRefusal::OnTheTeam.into())
        } else if !self.recent.contains(&visit) {
            Ok(())
        } else if visit.day == today {
            Err(VisitRefusal::AlreadyToday.into())
        } else {
            Err(VisitRefusal::AlreadyThatDay.into())
        }
    }

    fn issued(&self, code: PlaceCode) -> Result<&IssuedCode, VisitRefusal> {
        self.codes
            .iter()
            .find(|issued| issued.code == code)
            .ok_or(VisitRefusal::Unknown)
    }
}
