//! Lists of notes, newest first. Ids are given out under the write lock, so a note never turns up behind a cursor.

use diesel::prelude::*;

use super::Note;
use super::access::Onlooker;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page, ROWS_TO_LOAD};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, Tables, compare, seek};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::notes;

pub fn key(note: &Note) -> Key {
    Key::of_id(note.id)
}

/// How ids on the cursor's page compare with its own, their order from the nearest, and its own.
pub(super) fn away_from(cursor: Cursor) -> (&'static str, &'static str, i64) {
    let edge = cursor.key().map_or(i64::MAX, |key| key.id);
    if cursor.is_backward() {
        (">", "ASC", edge)
    } else {
        ("<", "DESC", edge)
    }
}

/// The notes for one page, and one more, in no order. Only their ids are sorted, which an index has.
pub(super) fn nearest(
    sql: &mut Sql,
    tables: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    let (sign, order, edge) = away_from(cursor);
    // MySQL allows a LIMIT under IN only in a derived table.
    let end = format!(" ORDER BY id {order} LIMIT {ROWS_TO_LOAD}) nearest)");
    let is_nearest = Condition::new(
        "id IN (SELECT id FROM (SELECT id FROM".to_owned(),
        Vec::new(),
    )
    .followed_by(tables)
    .followed_by(
        compare(notes::id, sign, edge)
            .and_also(which)
            .within("WHERE", &end),
    );
    let rows = notes::table.filter(is_nearest);
    each_dialect!(sql, |sql| rows.select(Note::as_select()).load(sql))
}

/// What any place has written.
pub fn from_places(sql: &mut Sql, reader: Onlooker, cursor: Cursor) -> QueryResult<Page<Note>> {
    let tables = format!(
        "places {} ON author_id = places.diner_id",
        sql.forced_join("notes", "notes_of_author")
    );
    let tables = Tables::new(tables, Vec::new());
    let found = nearest(sql, tables, reader.may_be_offered(), cursor)?;
    Ok(Page::slice(cursor, found, key))
}

pub fn from_everyone(sql: &mut Sql, reader: Onlooker, cursor: Cursor) -> QueryResult<Page<Note>> {
    let offered = notes::table
        .filter(reader.may_be_offered())
        .select(Note::as_select());
    Ok(Page::new(
        cursor,
        seek!(sql, offered, cursor, notes::id)?,
        key,
    ))
}

pub fn by_author(
    sql: &mut Sql,
    author: DinerId,
    reader: Onlooker,
    cursor: Cursor,
) -> QueryResult<Page<Note>> {
    let theirs = notes::table
        .filter(notes::author_id.eq(author))
        .filter(reader.may_read());
    let rows = each_dialect!(sql, |sql| seek!(
        sql,
        theirs.select(Note::as_select()),
        cursor,
        notes::id
    ))?;
    Ok(Page::new(cursor, rows, key))
}

/// For a query on `diners`, whoever may read the note.
pub fn has_written() -> Condition {
    Condition::exists("notes WHERE notes.author_id = diners.id")
}

/// As [`has_written`], of a note with photos.
pub fn has_photos() -> Condition {
    Condition::exists("notes WHERE notes.author_id = diners.id AND notes.photos <> '[]'")
}

/// As the first page of [`by_author`], with only `count` notes.
pub fn latest_by(
    sql: &mut Sql,
    author: DinerId,
    reader: Onlooker,
    count: usize,
) -> QueryResult<Page<Note>> {
    let latest = notes::table
        .filter(notes::author_id.eq(author))
        .filter(reader.may_read())
        .order(notes::id.desc())
        .limit(count as i64 + 1);
    let rows = each_dialect!(sql, |sql| latest.select(Note::as_select()).load(sql))?;
    Ok(Page::new(Cursor::default(), rows, key).shortened(count, key))
}

/// As [`by_author`], of those that have photos.
pub fn with_photos(
    sql: &mut Sql,
    author: DinerId,
    reader: Onlooker,
    cursor: Cursor,
) -> QueryResult<Page<Note>> {
    let pictured = notes::table
        .filter(notes::author_id.eq(author))
        .filter(notes::photos.ne("[]"))
        .filter(reader.may_read());
    let rows = each_dialect!(sql, |sql| seek!(
        sql,
        pictured.select(Note::as_select()),
        cursor,
        notes::id
    ))?;
    Ok(Page::new(cursor, rows, key))
}

pub fn pinned(sql: &mut Sql, place: DinerId, reader: Onlooker) -> QueryResult<Option<Note>> {
    let pinned = notes::table
        .filter(notes::author_id.eq(place))
        .filter(notes::is_pinned.eq(true));
    pinned
        .filter(reader.may_read())
        .select(Note::as_select())
        .first(sql)
        .optional()
}
