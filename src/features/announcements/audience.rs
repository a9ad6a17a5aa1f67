//! Whom an announcement reaches, and in which ways. The count beforehand and the sending go by these same rules.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::announcement::Live;
use super::marks::{self, Mark};
use super::mutes;
use crate::base::clock::Moment;
use crate::base::daytime::Daytime;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::{consent, email};
use crate::features::follows::{graph, lists};
use crate::features::notes::Note;
use crate::features::push::subscriptions::{self, Browser};
use crate::features::push::topics::Topic;
use crate::store::{Reader, Sql, Tx};

/// Few enough that no other write waits long for their commit.
const FANS_AT_ONCE: i64 = 500;

/// A place in a walk over the fans, the newest first: when the last one followed, and who they are.
/// Whoever follows during the walk, even for a second time, is behind it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Bookmark(Moment, DinerId);

pub struct Batch {
    /// Less those who have muted the place.
    fans: Vec<Bookmark>,
    /// `None` at the end.
    pub onward: Option<Bookmark>,
}

impl Bookmark {
    pub fn start(now: Moment) -> Self {
        Self(now, DinerId(i64::MAX))
    }

    pub fn next_batch(self, sql: &mut Sql, place: DinerId) -> Result<Batch> {
        let found = lists::fans_before(sql, place, (self.0, self.1), FANS_AT_ONCE)?;
        let fans: Vec<_> = found
            .into_iter()
            .map(|(since, fan)| Self(since, fan))
            .collect();
        let mut batch = Batch {
            onward: fans.get(FANS_AT_ONCE as usize - 1).copied(),
            fans,
        };
        let muted = mutes::among_fans(sql, place, &batch.ids())?;
        batch.fans.retain(|fan| !muted.contains(&fan.1));
        Ok(batch)
    }
}

impl Batch {
    pub fn ids(&self) -> Vec<DinerId> {
        self.fans.iter().map(|fan| fan.1).collect()
    }

    pub fn just_after(&self, fan: DinerId) -> Option<Bookmark> {
        self.fans.iter().copied().find(|other| other.1 == fan)
    }
}

/// In the order of `fans`.
pub fn by_mail(sql: &mut Sql, now: Moment, note: NoteId, fans: &[DinerId]) -> Result<Vec<DinerId>> {
    let consents = consent::of_each(sql, fans)?;
    let has_agreed = |fan: &DinerId| consents.get(fan).is_some_and(|consent| consent.agrees);
    let agreed: Vec<_> = fans.iter().copied().filter(has_agreed).collect();
    let confirmed = email::confirmed_among(sql, &agreed)?;
    Ok(marks::with_room(sql, now, note, &confirmed)?)
}

pub fn by_push(sql: &mut Sql, now: Moment, fans: &[DinerId]) -> Result<Vec<Browser>> {
    Ok(subscriptions::browsers(
        sql,
        now,
        fans,
        Topic::Announcement,
    )?)
}

/// How many fans, as things stand.
#[derive(Default)]
pub struct Reach {
    pub told: usize,
    pub mailed: usize,
    pub pushed: usize,
}

impl Reach {
    pub fn count(db: &mut Reader, note: &Note) -> Result<Self> {
        let (mut reach, mut onward) = (Self::default(), Some(Bookmark::start(db.now)));
        while let Some(bookmark) = onward {
            let batch = bookmark.next_batch(db.sql, note.author_id)?;
            let fans = batch.ids();
            let subscribed: HashSet<_> = by_push(db.sql, db.now, &fans)?
                .iter()
                .map(|browser| browser.diner)
                .collect();
            reach.told += fans.len();
            reach.mailed += by_mail(db.sql, db.now, note.id, &fans)?.len();
            reach.pushed += marks::with_room(
                db.sql,
                db.now,
                note.id,
                &subscribed.into_iter().collect::<Vec<_>>(),
            )?
            .len();
            onward = batch.onward;
        }
        Ok(reach)
    }
}

/// Whether a letter or a push message may go to a fan.
pub enum Clearance<T> {
    Now(T),
    Later(Moment),
    Never,
}

/// Asked as each one goes. If it may go now, it counts towards the fan's weekly limit.
pub fn clear(tx: &mut Tx, note: NoteId, fan: DinerId) -> Result<Clearance<Live>> {
    let Some(live) = Live::find(tx, note)? else {
        return Ok(Clearance::Never);
    };
    let is_listening = graph::is_following(tx.sql, fan, live.place.id())?
        && mutes::among_fans(tx.sql, live.place.id(), &[fan])?.is_empty();
    if !is_listening || marks::with_room(tx.sql, tx.now, note, &[fan])?.is_empty() {
        return Ok(Clearance::Never);
    }
    let morning = Daytime::next(tx.now, &live.zone).from;
    if tx.now < morning {
        return Ok(Clearance::Later(morning));
    }
    marks::make(tx, fan, note, Mark::Sending)?;
    Ok(Clearance::Now(live))
}
