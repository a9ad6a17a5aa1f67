//! Lists of notes, newest first. Ids are given out under the write lock, so a note never turns up behind a cursor.

use diesel::prelude::*;

use super::Note;
use super::access::{self, Onlooker};
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page, ROWS_TO_LOAD};
use crate::features::places::team::{self, TeamRole};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, Tables, compare, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::notes;

pub fn key(note: &Note) -> Key {
    Key::of_id(note.id)
}

/// The notes for one page, and one more, in no order. Only their ids are sorted, which an index has.
pub(super) fn nearest(
    sql: &mut Sql,
    tables: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    let edge = cursor.key().map_or(i64::MAX, |key| key.id);
    let (sign, order) = if cursor.is_backward() {
        (">", "ASC")
    } else {
        ("<", "DESC")
    };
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

/// The newest page of what any place has written.
pub fn from_places(sql: &mut Sql, reader: Onlooker) -> QueryResult<Page<Note>> {
    let tables = format!(
        "places {} ON author_id = places.diner_id",
        sql.forced_join("notes", "notes_of_author")
    );
    let tables = Tables::new(tables, Vec::new());
    let found = nearest(sql, tables, reader.may_be_offered(), Cursor::default())?;
    Ok(Page::slice(Cursor::default(), found, key))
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

/// What others have written about a place: first those whom the reader follows, and then the rest.
/// Each comes with its place in that order.
pub fn about(
    sql: &mut Sql,
    place: DinerId,
    reader: Onlooker,
    cursor: Cursor,
) -> QueryResult<Page<(Key, Note)>> {
    let is_followed = || access::follows_author(reader.id().unwrap_or(DinerId(0)));
    let is_manager = match reader.id() {
        Some(me) => team::role_of(sql, place, me)? == Some(TeamRole::Manager),
        None => false,
    };
    // A block must not hide a note from the one who could take it off the page.
    let is_shown = || {
        if is_manager {
            reader.may_read()
        } else {
            reader.may_be_offered()
        }
    };
    let mut ranked = Vec::new();
    for (rank, group) in [(1, is_followed()), (0, is_followed().negated())] {
        let start = match cursor.key() {
            Some(key) if key.rank == rank => cursor,
            Some(key) if (rank > key.rank) != cursor.is_backward() => continue,
            _ if cursor.is_backward() => Cursor {
                before: Some(Key::of_id(0)),
                after: None,
            },
            _ if rank == 1 && reader.id().is_none() => continue,
            _ => Cursor::default(),
        };
        let on_page = notes::table
            .filter(notes::place_id.eq(place))
            .filter(unindexed(notes::author_id, "<>", place.0))
            .filter(
                notes::off_page_of
                    .is_null()
                    .or(notes::off_page_of.ne(place)),
            )
            .filter(group.and_also(is_shown()));
        let rows: Vec<Note> = seek!(sql, on_page.select(Note::as_select()), start, notes::id)?;
        ranked.extend(rows.into_iter().map(|note| (Key::new(rank, note.id), note)));
    }
    Ok(Page::slice(cursor, ranked, |(key, _)| *key))
}
