//! A row of `announcements`.

use diesel::prelude::*;
use jiff::SignedDuration;
use jiff::tz::TimeZone;

use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::base::revision::Revision;
use crate::features::notes::{Note, note};
use crate::features::places::{Place, place};
use crate::services::site_settings;
use crate::store::sql::schema::announcements;
use crate::store::{Sql, Tx};

/// Whatever has not gone out by then is no longer news.
pub const LIFETIME: SignedDuration = days(7);

#[derive(Queryable, Selectable)]
pub struct Announcement {
    pub note_id: NoteId,
    /// Once it has begun, when it did.
    pub due_at: Moment,
    pub has_begun: bool,
    pub is_stopped: bool,
    pub told: i64,
    pub mailed: i64,
    pub pushed: i64,
    pub opened: i64,
    pub unsubscribed: i64,
}

impl Announcement {
    pub fn revision(&self) -> Revision {
        Revision::of("announcement", (self.due_at, self.has_begun))
    }

    pub fn may_still_send(&self, now: &Moment) -> bool {
        !self.is_stopped && *now < self.due_at + LIFETIME
    }
}

/// An announcement that may be sent at this moment.
pub struct Live {
    pub note: Note,
    pub place: Place,
    pub zone: TimeZone,
}

impl Live {
    pub fn find(tx: &mut Tx, id: NoteId) -> Result<Option<Self>> {
        if !find(tx.sql, id)?.is_some_and(|found| found.may_still_send(&tx.now)) {
            return Ok(None);
        }
        let Some(note) = note::find_unchecked(tx.sql, id)?.filter(Note::is_for_everyone) else {
            return Ok(None);
        };
        let place = place::get(tx.sql, note.author_id)?;
        if !place.account.is_active() {
            return Ok(None);
        }
        Ok(Some(Self {
            zone: place.zone(&site_settings::zone(tx)?),
            note,
            place,
        }))
    }
}

pub fn find(sql: &mut Sql, note: NoteId) -> QueryResult<Option<Announcement>> {
    announcements::table
        .find(note)
        .select(Announcement::as_select())
        .first(sql)
        .optional()
}

/// The latest first.
pub fn of_place(sql: &mut Sql, place: DinerId, limit: i64) -> QueryResult<Vec<Announcement>> {
    let its = announcements::table.filter(announcements::place_id.eq(place));
    its.order(announcements::due_at.desc())
        .limit(limit)
        .select(Announcement::as_select())
        .load(sql)
}

/// Where an announcement's links lead. Coming this way counts as opening it.
pub fn link(note: NoteId) -> String {
    format!("{}?from=announcement", note::path(note))
}
