//! The notes that a diner keeps for later. Nobody else learns of it.

use diesel::dsl::exists;
use diesel::prelude::*;
use serde_json::{Value, json};

use super::access::Onlooker;
use super::refusal::NoteRefusal;
use super::{Note, note};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::{Cursor, Key, Page};
use crate::features::accounts::diner;
use crate::features::follows::blocks;
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::{among, seek};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{notes, saved_notes};
use crate::store::{Reader, Sql, Tx};

const ERASED_PER_COMMIT: usize = 1000;

pub fn save(tx: &mut Tx, me: DinerId, id: NoteId) -> Result<()> {
    diner::ensure_active(tx, me)?;
    let note = note::readable(tx.sql, id, Onlooker::Diner(me))?;
    if !blocks::standing_between(tx.sql, &[(me, note.author_id)])?.is_empty() {
        return Err(NoteRefusal::SaveBlocked.into());
    }
    let row = (
        saved_notes::diner_id.eq(me),
        saved_notes::note_id.eq(id),
        saved_notes::saved_at.eq(tx.now),
    );
    each_dialect!(tx.sql, |sql| diesel::insert_or_ignore_into(
        saved_notes::table
    )
    .values(row)
    .execute(sql))?;
    Ok(())
}

pub fn unsave(tx: &mut Tx, me: DinerId, id: NoteId) -> Result<()> {
    diesel::delete(saved_notes::table.find((me, id))).execute(tx.sql)?;
    Ok(())
}

pub fn is_saved(sql: &mut Sql, me: DinerId, id: NoteId) -> QueryResult<bool> {
    each_dialect!(sql, |sql| diesel::select(exists(
        saved_notes::table.find((me, id))
    ))
    .get_result(sql))
}

/// Those that I may still read, the last to be saved first.
pub fn page(sql: &mut Sql, me: DinerId, cursor: Cursor) -> QueryResult<Page<Note>> {
    let mine = saved_notes::table
        .inner_join(notes::table.on(notes::id.eq(saved_notes::note_id)))
        .filter(saved_notes::diner_id.eq(me))
        .filter(Onlooker::Diner(me).may_be_offered());
    let rows: Vec<(Moment, Note)> = seek!(
        sql,
        mine.select((saved_notes::saved_at, Note::as_select())),
        cursor,
        (saved_notes::saved_at, saved_notes::note_id)
    )?;
    Ok(Page::new(cursor, rows, |(at, note)| Key::new(*at, note.id)).map(|(_, note)| note))
}

/// For a deleted note. Says whether there may be more.
pub(super) fn erase_some_of_note(tx: &mut Tx, note: NoteId) -> Result<bool> {
    let of_note = saved_notes::table.filter(saved_notes::note_id.eq(note));
    let diners: Vec<DinerId> = of_note
        .limit(ERASED_PER_COMMIT as i64)
        .select(saved_notes::diner_id)
        .load(tx.sql)?;
    diesel::delete(of_note.filter(among(saved_notes::diner_id, &diners))).execute(tx.sql)?;
    Ok(diners.len() == ERASED_PER_COMMIT)
}

pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let theirs = saved_notes::table.filter(saved_notes::diner_id.eq(diner));
    let notes: Vec<NoteId> = theirs
        .limit(ERASED_PER_COMMIT as i64)
        .select(saved_notes::note_id)
        .load(tx.sql)?;
    Ok(diesel::delete(theirs.filter(among(saved_notes::note_id, &notes))).execute(tx.sql)? > 0)
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows: Vec<(NoteId, Moment)> = saved_notes::table
        .filter(saved_notes::diner_id.eq(diner))
        .filter(saved_notes::note_id.gt(after.map_or(0, |key| key.id)))
        .order(saved_notes::note_id)
        .limit(ROWS_AT_ONCE)
        .select((saved_notes::note_id, saved_notes::saved_at))
        .load(db.sql)?;
    let to_item = |(note, at): (NoteId, Moment)| {
        (
            Key::of_id(note),
            json!({"note": note, "at": at.timestamp()}),
        )
    };
    Ok(rows.into_iter().map(to_item).collect())
}
