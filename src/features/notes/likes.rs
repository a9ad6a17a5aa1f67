//! The `likes` table: one row for each diner and note, kept through unlikes.

use diesel::prelude::*;
use serde_json::{Value, json};

use super::access::Onlooker;
use super::refusal::NoteRefusal;
use super::{LIKES, Note, note};
use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::Key;
use crate::features::accounts::summary::Summaries;
use crate::features::follows::{blocks, queries};
use crate::features::notifications::standing;
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::batch::{Batch, Outcomes};
use crate::store::sql::conditions::{Condition, among, among_pairs, unindexed};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{likes, notes};
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

/// Older news of a blocked diner's like may stay, though it does not name them.
const NOTES_RETOLD: i64 = 100;
const ERASED_PER_COMMIT: usize = 1000;

#[derive(PartialEq)]
pub struct Like {
    pub note: NoteId,
    pub me: DinerId,
}

impl Batch for Like {
    type Outcome = ();

    fn goes_with(&self, other: &Self) -> bool {
        self != other
    }

    fn run_all(tx: &mut Tx, batch: &[&Self]) -> Result<Outcomes<()>> {
        let pairs: Vec<_> = batch.iter().map(|like| (like.note, like.me)).collect();
        like_all(tx, &pairs)
    }
}

fn like_all(tx: &mut Tx, pairs: &[(NoteId, DinerId)]) -> Result<Outcomes<()>> {
    let notes = note::readable_by_each(tx.sql, pairs)?;
    let stored = likes::table.filter(among_pairs((likes::note_id, likes::diner_id), pairs));
    let stored: Vec<((NoteId, DinerId), bool, Moment)> = stored
        .select((
            (likes::note_id, likes::diner_id),
            likes::is_valid,
            likes::liked_at,
        ))
        .load(tx.sql)?;
    let active = Summaries::load(tx.sql, pairs.iter().map(|(_, me)| *me))?;
    let with_authors = notes
        .iter()
        .zip(pairs)
        .filter_map(|(note, (_, me))| Some((*me, note.as_ref().ok()?.author_id)));
    let blocked = blocks::standing_between(tx.sql, &with_authors.collect::<Vec<_>>())?;

    let (mut rows, mut events, mut liked_again) = (Vec::new(), Vec::new(), Vec::new());
    let mut first_liked = Vec::new();
    let decide = |(note, &(id, me)): (Result<Note>, &(NoteId, DinerId))| {
        let note = note?;
        let author = note.author_id;
        let before = stored.iter().find(|(key, ..)| *key == (id, me));
        if before.is_some_and(|(_, is_valid, _)| *is_valid) {
            return Ok(());
        }
        active.get(me).ok_or(Error::SignInFirst)?;
        if blocked.contains(&(me, author)) {
            return Err(NoteRefusal::Blocked.into());
        }
        let liked_at = standing::counts_from(before.map(|(.., liked_at)| *liked_at), tx.now);
        rows.push((
            likes::note_id.eq(id),
            likes::diner_id.eq(me),
            likes::is_valid.eq(true),
            likes::liked_at.eq(liked_at),
        ));
        if liked_at < tx.now {
            liked_again.push((id, author));
        } else if me != author {
            events.push(Event::LikesChanged {
                note: id,
                author,
                latest: Some(liked_at),
            });
        }
        if !note.may_have_likes {
            first_liked.push(id);
        }
        tx.sets.add(LIKES.of(id), &[me]);
        Ok(())
    };
    let outcomes = notes.into_iter().zip(pairs).map(decide).collect();
    store_rows!(tx.sql, diesel::replace_into(likes::table), rows)?;
    mark_as_liked(tx.sql, &first_liked)?;
    tx.announce(&events)?;
    for (note, author) in liked_again {
        announce_latest(tx, note, author)?;
    }
    Ok(outcomes)
}

fn mark_as_liked(sql: &mut Sql, ids: &[NoteId]) -> QueryResult<()> {
    if !ids.is_empty() {
        diesel::update(notes::table.filter(among(notes::id, ids)))
            .set(notes::may_have_likes.eq(true))
            .execute(sql)?;
    }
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
        announce_latest(tx, id, note.author_id)?;
    }
    Ok(())
}

fn announce_latest(tx: &mut Tx, note: NoteId, author: DinerId) -> Result<()> {
    let latest = latest_news(tx.sql, note, author)?
        .first()
        .map(|(_, liked_at)| *liked_at);
    tx.announce(&[Event::LikesChanged {
        note,
        author,
        latest,
    }])
}

/// The last two likes that are news to the author: those of other diners, who are visible and not blocked either way.
pub fn latest_news(
    sql: &mut Sql,
    note: NoteId,
    author: DinerId,
) -> QueryResult<Vec<(DinerId, Moment)>> {
    likes::table
        .filter(likes::note_id.eq(note))
        .filter(likes::is_valid.eq(true))
        .filter(unindexed(likes::diner_id, "<>", author.0))
        .filter(visible(likes::diner_id))
        .filter(queries::is_unblocked("likes.diner_id", author))
        .order((likes::liked_at.desc(), likes::diner_id.desc()))
        .limit(2)
        .select((likes::diner_id, likes::liked_at))
        .load(sql)
}

/// After a block, the likes of either are no longer news to the other.
pub fn hear_blocks(tx: &mut Tx, events: &[Event]) -> Result<()> {
    for event in events {
        let Event::Blocked { diner, other } = *event else {
            continue;
        };
        for (author, liker) in [(diner, other), (other, diner)] {
            let is_liked =
                "(SELECT is_valid FROM likes WHERE note_id = notes.id AND likes.diner_id = ?) = 1";
            let liked = notes::table
                .filter(notes::author_id.eq(author))
                .filter(Condition::new(is_liked.to_owned(), vec![liker.0]))
                .order(notes::id.desc())
                .limit(NOTES_RETOLD);
            for note in liked.select(notes::id).load(tx.sql)? {
                announce_latest(tx, note, author)?;
            }
        }
    }
    Ok(())
}

/// For a deleted note. Says whether there may be more.
pub(super) fn erase_some_of_note(tx: &mut Tx, note: NoteId) -> Result<bool> {
    let of_note = likes::table.filter(likes::note_id.eq(note));
    let diners: Vec<DinerId> = of_note
        .limit(ERASED_PER_COMMIT as i64)
        .select(likes::diner_id)
        .load(tx.sql)?;
    diesel::delete(of_note.filter(among(likes::diner_id, &diners))).execute(tx.sql)?;
    tx.sets.remove(LIKES.of(note), &diners);
    Ok(diners.len() == ERASED_PER_COMMIT)
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let theirs = likes::table.filter(likes::diner_id.eq(diner));
    let notes: Vec<NoteId> = theirs
        .limit(ERASED_PER_COMMIT as i64)
        .select(likes::note_id)
        .load(tx.sql)?;
    for note in &notes {
        tx.sets.remove(LIKES.of(*note), &[diner]);
    }
    Ok(diesel::delete(theirs.filter(among(likes::note_id, &notes))).execute(tx.sql)? > 0)
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows: Vec<(NoteId, Moment)> = likes::table
        .filter(likes::diner_id.eq(diner))
        .filter(likes::is_valid.eq(true))
        .filter(likes::note_id.gt(after.map_or(0, |key| key.id)))
        .order(likes::note_id)
        .limit(ROWS_AT_ONCE)
        .select((likes::note_id, likes::liked_at))
        .load(db.sql)?;
    let to_item = |(note, at): (NoteId, Moment)| {
        (
            Key::of_id(note),
            json!({"note": note, "at": at.timestamp()}),
        )
    };
    Ok(rows.into_iter().map(to_item).collect())
}
