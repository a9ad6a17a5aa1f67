//! Announcing a note, calling it off, and telling each fan in the site.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::announcement::{self, Live};
use super::audience::{self, Bookmark};
use super::mailing::QueueLetters;
use super::marks::{self, Mark};
use super::pushing::PushAnnouncement;
use super::refusal::AnnouncementRefusal;
use crate::base::caller::Caller;
use crate::base::clock::Moment;
use crate::base::daytime::Daytime;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, NoteId};
use crate::features::notes::note;
use crate::features::notes::writing::{self, OwnNote};
use crate::features::notifications::stale_news::ClearAnnouncement;
use crate::features::notifications::{News, inbox};
use crate::services::jobs::{self, Attempt, Job};
use crate::services::{audit, mail};
use crate::store::sql::schema::announcements;
use crate::store::{Sql, Tx};

/// The note, if it is a public one of a place that the caller manages.
pub fn announceable(sql: &mut Sql, manager: &Caller, id: NoteId) -> Result<OwnNote> {
    let own = writing::own(sql, manager, id)?;
    if own.account.is_place && own.note.is_for_everyone() {
        Ok(own)
    } else {
        Err(AnnouncementRefusal::NotAnnounceable.into())
    }
}

/// It costs the same for any number of fans.
pub fn announce(tx: &mut Tx, manager: &Caller, id: NoteId, due_at: Moment) -> Result<()> {
    let place = announceable(tx.sql, manager, id)?.account.id;
    if announcement::find(tx.sql, id)?.is_some() {
        return Err(AnnouncementRefusal::AlreadyAnnounced.into());
    }
    let row = (
        announcements::note_id.eq(id),
        announcements::place_id.eq(place),
        announcements::due_at.eq(due_at),
    );
    diesel::insert_into(announcements::table)
        .values(row)
        .execute(tx.sql)?;
    jobs::enqueue_at(
        tx,
        &TellFans {
            note: id,
            from: None,
        },
        due_at,
    )?;
    record(tx, "audit-announced", manager, place, id)
}

pub enum CalledOff {
    /// The note can be announced again.
    BeforeItWent,
    TheRest,
}

pub fn call_off(tx: &mut Tx, manager: &Caller, id: NoteId) -> Result<CalledOff> {
    let place = announceable(tx.sql, manager, id)?.account.id;
    let Some(found) = announcement::find(tx.sql, id)? else {
        return Ok(CalledOff::BeforeItWent);
    };
    record(tx, "audit-announcement-stopped", manager, place, id)?;
    if found.has_begun {
        diesel::update(announcements::table.find(id))
            .set(announcements::is_stopped.eq(true))
            .execute(tx.sql)?;
        Ok(CalledOff::TheRest)
    } else {
        diesel::delete(announcements::table.find(id)).execute(tx.sql)?;
        Ok(CalledOff::BeforeItWent)
    }
}

fn record(
    tx: &mut Tx,
    act: &'static str,
    manager: &Caller,
    place: DinerId,
    id: NoteId,
) -> Result<()> {
    audit::act(act)
        .on_diner(place)
        .because(&note::path(id))
        .record(tx, Some(manager.id))
}

/// Notifies a batch of fans and queues their push messages, and then queues itself. All of that is one commit, so no
/// crash and no second server tells a fan twice.
#[derive(Serialize, Deserialize)]
pub struct TellFans {
    note: NoteId,
    /// `None` until it has begun.
    from: Option<Bookmark>,
}

impl Job for TellFans {
    const KIND: &'static str = "tell_fans";

    fn run(self, attempt: &Attempt) -> Result<()> {
        let has_mail = mail::is_set_up(&attempt.context.config);
        attempt.finish_with(move |tx| match self.from {
            None => begin(tx, self.note, has_mail),
            Some(from) => tell_batch(tx, self.note, from),
        })
    }
}

fn begin(tx: &mut Tx, note: NoteId, has_mail: bool) -> Result<()> {
    // It may have been called off since this job was queued, and perhaps announced again for another time.
    let due = announcements::table
        .find(note)
        .filter(announcements::has_begun.eq(false))
        .filter(announcements::due_at.le(tx.now));
    if due.count().get_result::<i64>(tx.sql)? == 0 {
        return Ok(());
    }
    if Live::find(tx, note)?.is_none() {
        // Its place is closed. Once it opens again, a manager can decide afresh.
        diesel::delete(due).execute(tx.sql)?;
        return Ok(());
    }
    diesel::update(due)
        .set((
            announcements::has_begun.eq(true),
            announcements::due_at.eq(tx.now),
        ))
        .execute(tx.sql)?;
    let from = Bookmark::start(tx.now);
    if has_mail {
        jobs::enqueue(tx, &QueueLetters { note, from })?;
    }
    tell_batch(tx, note, from)
}

fn tell_batch(tx: &mut Tx, note: NoteId, from: Bookmark) -> Result<()> {
    let Some(Live { place, zone, .. }) = Live::find(tx, note)? else {
        return Ok(());
    };
    let batch = from.next_batch(tx.sql, place.id())?;
    let fans = batch.ids();
    inbox::notify(
        tx,
        &fans,
        News::Announced {
            note,
            place: place.id(),
        },
    )?;
    diesel::update(announcements::table.find(note))
        .set(announcements::told.eq(announcements::told + fans.len() as i64))
        .execute(tx.sql)?;
    let browsers = audience::by_push(tx.sql, tx.now, &fans)?;
    let messages = browsers
        .into_iter()
        .map(|browser| PushAnnouncement { note, browser });
    jobs::enqueue_all::<PushAnnouncement>(tx, messages, Daytime::next(tx.now, &zone).from)?;
    if batch.onward.is_some() {
        jobs::enqueue(
            tx,
            &TellFans {
                note,
                from: batch.onward,
            },
        )?;
    }
    Ok(())
}

/// Only a fan who was told counts.
pub fn count_in(tx: &mut Tx, fan: DinerId, id: NoteId, mark: Mark) -> Result<()> {
    let Some(note) = note::find_unchecked(tx.sql, id)? else {
        return Ok(());
    };
    if inbox::find(
        tx.sql,
        fan,
        News::Announced {
            note: id,
            place: note.author_id,
        },
    )?
    .is_some()
    {
        marks::make(tx, fan, id, mark)?;
    }
    Ok(())
}

pub fn hear(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        match *event {
            Event::Unsubscribed {
                diner,
                note: Some(note),
            } => count_in(tx, diner, note, Mark::Unsubscribed)?,
            Event::NoteDeleted { note, .. } => forget(tx, note)?,
            _ => {}
        }
    }
    Ok(())
}

fn forget(tx: &mut Tx, note: NoteId) -> Result<()> {
    if diesel::delete(announcements::table.find(note)).execute(tx.sql)? > 0 {
        jobs::enqueue(tx, &ClearAnnouncement(note))?;
    }
    Ok(())
}
