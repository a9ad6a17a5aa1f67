//! A row of `replies`, and those that a reader is shown.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::base::ids::{DinerId, NoteId, ReplyId};
use crate::base::paging::{Cursor, Key, Page};
use crate::features::follows::queries;
use crate::features::notes::{Note, note};
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::{Condition, among, anyone, compare, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::replies;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql};

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = replies)]
pub struct Reply {
    pub id: ReplyId,
    pub note_id: NoteId,
    pub writer_id: DinerId,
    pub body: String,
    pub created_at: Moment,
}

impl Reply {
    /// The page of its note's replies that ends with it.
    pub fn path(&self) -> String {
        let just_past = Key::of_id(self.id.0 + 1);
        format!(
            "{}?after={just_past}#reply-{}",
            note::path(self.note_id),
            self.id
        )
    }
}

/// The one rule of which of a note's replies are shown to someone who may read it.
/// A block hides a reply from the other one. If that is the note's author, it hides it from all but its writer.
fn is_shown(note: NoteId, author: DinerId, reader: Option<DinerId>) -> Condition {
    let is_mine = unindexed(replies::writer_id, "=", reader.map_or(0, |me| me.0));
    compare(replies::note_id, "=", note.0)
        .and_also(visible(replies::writer_id))
        .and_also(is_mine.or_else(queries::is_unblocked("writer_id", author)))
        .and_also(reader.map_or_else(anyone, |me| queries::is_unblocked("writer_id", me)))
}

/// [`is_shown`] holds whoever the author and the reader are. A new reason to hide a reply belongs in both.
fn is_shown_to_all() -> Condition {
    visible(replies::writer_id).and_also(queries::is_in_no_block("writer_id"))
}

/// With its note. One that is not for this reader is as one that does not exist.
pub fn readable(sql: &mut Sql, id: ReplyId, me: DinerId) -> Result<(Reply, Note)> {
    those_readable(sql, &[id], me)?.pop().ok_or(Error::NotFound)
}

/// As [`readable`], of several.
pub fn those_readable(sql: &mut Sql, ids: &[ReplyId], me: DinerId) -> Result<Vec<(Reply, Note)>> {
    let replies = by_id_unchecked(sql, ids)?;
    if replies.is_empty() {
        return Ok(Vec::new());
    }
    let readings: Vec<_> = replies.iter().map(|reply| (reply.note_id, me)).collect();
    let mut found = Vec::new();
    for (reply, note) in replies
        .into_iter()
        .zip(note::readable_by_each(sql, &readings)?)
    {
        let Ok(note) = note else { continue };
        let shown =
            replies::table
                .find(reply.id)
                .filter(is_shown(note.id, note.author_id, Some(me)));
        if shown.count().get_result::<i64>(sql)? > 0 {
            found.push((reply, note));
        }
    }
    Ok(found)
}

/// Does not check that the viewer may read them.
pub fn by_id_unchecked(sql: &mut Sql, ids: &[ReplyId]) -> QueryResult<Vec<Reply>> {
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    replies::table
        .filter(among(replies::id, ids))
        .select(Reply::as_select())
        .load(sql)
}

/// The newest first, as every page is. A thread shows it the other way round.
pub fn page(
    sql: &mut Sql,
    note: &Note,
    reader: Option<DinerId>,
    cursor: Cursor,
) -> QueryResult<Page<Reply>> {
    if note.reply_count == 0 {
        return Ok(Page::empty());
    }
    let shown = || replies::table.filter(is_shown(note.id, note.author_id, reader));
    let rows = seek!(sql, shown().select(Reply::as_select()), cursor, replies::id)?;
    let mut page = Page::new(cursor, rows, |reply: &Reply| Key::of_id(reply.id));
    // A notification's link starts at its reply, which is often the last.
    if let Some(newest) = page.previous
        && shown()
            .filter(replies::id.gt(newest.id))
            .count()
            .get_result::<i64>(sql)?
            == 0
    {
        page.previous = None;
    }
    Ok(page)
}

/// The last `count` that are shown of each note, the oldest first.
pub fn latest_of_each(
    sql: &mut Sql,
    notes: &[&Note],
    reader: Option<DinerId>,
    count: usize,
) -> QueryResult<Vec<Reply>> {
    let Some(is_latest) = is_latest(notes, count, |note, author| is_shown(note, author, reader))
    else {
        return Ok(Vec::new());
    };
    let rows = replies::table.filter(is_latest).order(replies::id);
    each_dialect!(sql, |sql| rows.select(Reply::as_select()).load(sql))
}

/// As [`latest_of_each`], shown or not. Each comes with whether it is sure to be shown to every reader of its note.
pub(super) fn latest_unchecked(
    sql: &mut Sql,
    notes: &[&Note],
    count: usize,
) -> QueryResult<Vec<(Reply, bool)>> {
    let Some(is_latest) = is_latest(notes, count, |note, _| {
        compare(replies::note_id, "=", note.0)
    }) else {
        return Ok(Vec::new());
    };
    let rows = replies::table.filter(is_latest).order(replies::id);
    each_dialect!(sql, |sql| rows
        .select((Reply::as_select(), is_shown_to_all()))
        .load(sql))
}

/// For a query on `replies`: the last `count` of those that `of_note` picks for each note and its author.
/// `None` if there are no notes.
fn is_latest(
    notes: &[&Note],
    count: usize,
    of_note: impl Fn(NoteId, DinerId) -> Condition,
) -> Option<Condition> {
    let mut answered: Vec<_> = notes.iter().map(|note| (note.id, note.author_id)).collect();
    // Few statements are prepared this way. No note has the id 0.
    answered.resize(answered.len().next_multiple_of(4), (NoteId(0), DinerId(0)));
    let end = format!(" ORDER BY id DESC LIMIT {count}) of_one");
    let of_all = answered
        .into_iter()
        .map(|(note, author)| {
            of_note(note, author).within("SELECT id FROM (SELECT id FROM replies WHERE", &end)
        })
        .reduce(|earlier, next| earlier.followed_by(next.within("UNION ALL", "")))?;
    Some(of_all.within("id IN (SELECT id FROM (", ") of_all)"))
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows: Vec<Reply> = replies::table
        .filter(replies::writer_id.eq(diner))
        .filter(replies::id.gt(after.map_or(0, |key| key.id)))
        .order(replies::id)
        .limit(ROWS_AT_ONCE)
        .select(Reply::as_select())
        .load(db.sql)?;
    let to_item = |reply: Reply| {
        let json = json!({"note": reply.note_id, "body": reply.body, "written_at": reply.created_at.timestamp()});
        (Key::of_id(reply.id), json)
    };
    Ok(rows.into_iter().map(to_item).collect())
}
