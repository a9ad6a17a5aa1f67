//! The `likes` table: one row for each diner and note, kept through unlikes.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::access::Onlooker;
use super::refusal::NoteRefusal;
use super::{LIKES, Note, note};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::features::accounts::diner;
use crate::features::follows::blocks;
use crate::features::notifications::{Event, inbox};
use crate::services::jobs::{self, Attempt, Job};
use crate::store::sql::conditions::{among, unindexed};
use crate::store::sql::schema::likes;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

const ERASED_PER_COMMIT: usize = 1000;

pub fn like(tx: &mut Tx, me: DinerId, id: NoteId) -> Result<()> {
    let note = note::readable(tx.sql, id, Onlooker::Diner(me))?;
    let row = likes::table.find((id, me));
    let before: Option<bool> = row.select(likes::is_valid).first(tx.sql).optional()?;
    if before == Some(true) {
        return Ok(());
    }
    diner::ensure_active(tx, me)?;
    if !blocks::standing_between(tx.sql, &[(me, note.author_id)])?.is_empty() {
        return Err(NoteRefusal::Blocked.into());
    }
    let live = (likes::is_valid.eq(true), likes::liked_at.eq(tx.now));
    if before.is_some() {
        diesel::update(row).set(live).execute(tx.sql)?;
    } else {
        diesel::insert_into(likes::table)
            .values((likes::note_id.eq(id), likes::diner_id.eq(me), live))
            .execute(tx.sql)?;
    }
    // Only a diner's first like is news, so toggling cannot pester anyone.
    if before.is_none() && me != note.author_id {
        inbox::retract(tx, note.author_id, Event::Liked(id))?;
        inbox::notify(tx, &[note.author_id], Event::Liked(id))?;
    }
    tx.sets.add(LIKES.of(id), &[me]);
    Ok(())
}

pub fn unlike(tx: &mut Tx, me: DinerId, id: NoteId) -> Result<()> {
    let note = note::readable(tx.sql, id, Onlooker::Diner(me))?;
    let live = likes::table.find((id, me)).filter(likes::is_valid.eq(true));
    if diesel::update(live)
        .set(likes::is_valid.eq(false))
        .execute(tx.sql)?
        > 0
    {
        tx.sets.remove(LIKES.of(id), &[me]);
        if latest_but_the_authors(tx.sql, &note)?.is_empty() {
            inbox::retract(tx, note.author_id, Event::Liked(id))?;
        }
    }
    Ok(())
}

/// The last two visible diners to like it.
pub fn latest_but_the_authors(sql: &mut Sql, note: &Note) -> QueryResult<Vec<DinerId>> {
    let live = likes::table
        .filter(likes::note_id.eq(note.id))
        .filter(likes::is_valid.eq(true));
    let others = live
        .filter(unindexed(likes::diner_id, "<>", note.author_id.0))
        .filter(visible(likes::diner_id));
    others
        .order((likes::liked_at.desc(), likes::diner_id.desc()))
        .limit(2)
        .select(likes::diner_id)
        .load(sql)
}

/// Erases a batch of a deleted note's likes, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct Sweep {
    note: NoteId,
}

impl Sweep {
    /// The first batch goes at once, and for most notes that is all.
    pub fn start(tx: &mut Tx, note: NoteId) -> Result<()> {
        let of_note = likes::table.filter(likes::note_id.eq(note));
        let diners: Vec<DinerId> = of_note
            .limit(ERASED_PER_COMMIT as i64)
            .select(likes::diner_id)
            .load(tx.sql)?;
        diesel::delete(of_note.filter(among(likes::diner_id, &diners))).execute(tx.sql)?;
        tx.sets.remove(LIKES.of(note), &diners);
        if diners.len() == ERASED_PER_COMMIT {
            jobs::enqueue(tx, &Self { note })
        } else {
            Ok(())
        }
    }
}

impl Job for Sweep {
    const KIND: &'static str = "sweep_likes";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| Self::start(tx, self.note))
    }
}

/// A deleted diner has already left the sets.
pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let theirs = likes::table.filter(likes::diner_id.eq(diner));
    let notes: Vec<NoteId> = theirs
        .limit(ERASED_PER_COMMIT as i64)
        .select(likes::note_id)
        .load(tx.sql)?;
    Ok(diesel::delete(theirs.filter(among(likes::note_id, &notes))).execute(tx.sql)? > 0)
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = likes::table
        .filter(likes::diner_id.eq(diner))
        .filter(likes::is_valid.eq(true));
    let rows: Vec<(NoteId, Moment)> = theirs
        .select((likes::note_id, likes::liked_at))
        .load(db.sql)?;
    let to_json = |(note, at): (NoteId, Moment)| json!({"note": note, "at": at.timestamp()});
    Ok(json!({"likes": Value::from_iter(rows.into_iter().map(to_json))}))
}
