//! Lists of notes, newest first. Ids are given out under the write lock, so a note never turns up behind a cursor.

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::access::{self, Onlooker};
use super::{Note, note};
use crate::base::ids::{DinerId, NoteId};
use crate::base::paging::{Cursor, Key, Page, ROWS_TO_LOAD};
use crate::features::follows::graph;
use crate::features::places::team::{self, TeamRole};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, RawQuery, compare, seek, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{follows, notes};
use crate::store::sql::visibility::visible;

/// For someone who follows this many, the newest notes are likely to hold a page of theirs.
const WALK_FROM_FOLLOWS: i64 = 300;
/// A walk gives up after this many notes.
const WALK_LENGTH: i64 = 1000;

pub fn key(note: &Note) -> Key {
    Key::of_id(note.id)
}

/// My own notes, and those of the accounts that I follow. `None` if I follow none.
/// Gathering from each of them is slow if they are many; walking all notes is slow if they are quiet.
pub fn feed(sql: &mut Sql, me: DinerId, cursor: Cursor) -> QueryResult<Option<Page<Note>>> {
    let following = graph::count_follows_up_to(sql, me, WALK_FROM_FOLLOWS)?;
    if following == 0 {
        return Ok(None);
    }
    let mut ids = if following >= WALK_FROM_FOLLOWS {
        walk(sql, me, cursor)?
    } else {
        Vec::new()
    };
    if ids.len() < ROWS_TO_LOAD as usize {
        // One look-up for each followee, unless they are many: then the walk has just shown that few of them write.
        let is_author_visible = if following >= WALK_FROM_FOLLOWS {
            visible(notes::author_id)
        } else {
            visible(follows::follow_diner_id)
        };
        let mine = nearest("notes", compare(notes::author_id, "=", me.0), cursor);
        let both = from_followees(sql, me, is_author_visible, cursor).union_all(mine);
        ids = each_dialect!(sql, |sql| both.load(sql))?;
    }
    load_page(sql, cursor, ids).map(Some)
}

fn walk(sql: &mut Sql, me: DinerId, cursor: Cursor) -> QueryResult<Vec<NoteId>> {
    let start = match cursor.key() {
        Some(key) => key.id,
        None => notes::table
            .select(diesel::dsl::max(notes::id))
            .first::<Option<i64>>(sql)?
            .unwrap_or(0),
    };
    let near = compare(notes::id, ">", start.saturating_sub(WALK_LENGTH)).and_also(compare(
        notes::id,
        "<",
        start.saturating_add(WALK_LENGTH),
    ));
    let is_wanted = access::follows_author(me).or_else(compare(notes::author_id, "=", me.0));
    nearest(
        "notes",
        near.and_also(is_wanted)
            .and_also(Onlooker::Diner(me).may_read()),
        cursor,
    )
    .load(sql)
}

/// `which` must leave out hidden authors.
fn from_followees(sql: &Sql, me: DinerId, which: Condition, cursor: Cursor) -> RawQuery<BigInt> {
    let tables = format!(
        "follows {} ON author_id = follows.follow_diner_id",
        sql.forced_join("notes", "notes_of_author")
    );
    let followed = Condition::new(
        "follows.diner_id = ? AND follows.is_valid = 1".to_owned(),
        vec![me.0],
    );
    nearest(
        &tables,
        followed
            .and_also(which)
            .and_also(Onlooker::Diner(me).is_in_audience()),
        cursor,
    )
}

/// The ids for one page, and one more.
fn nearest(tables: &str, which: Condition, cursor: Cursor) -> RawQuery<BigInt> {
    let edge = cursor.key().map_or(i64::MAX, |key| key.id);
    let (sign, order) = if cursor.is_backward() {
        (">", "ASC")
    } else {
        ("<", "DESC")
    };
    let rest = format!("ORDER BY id {order} LIMIT {ROWS_TO_LOAD}");
    compare(notes::id, sign, edge)
        .and_also(which)
        .into_query(&format!("SELECT id FROM {tables}"), &rest)
}

fn load_page(sql: &mut Sql, cursor: Cursor, ids: Vec<NoteId>) -> QueryResult<Page<Note>> {
    let page = Page::slice(cursor, ids, |id| Key::of_id(*id));
    Ok(page.with(note::by_id(sql, &page.items)?))
}

/// The newest page of what the places that I follow have written.
pub fn from_my_places(sql: &mut Sql, me: DinerId) -> QueryResult<Page<Note>> {
    let which = access::author_is_place().and_also(visible(follows::follow_diner_id));
    let ids = from_followees(sql, me, which, Cursor::default()).load(sql)?;
    load_page(sql, Cursor::default(), ids)
}

/// The newest page of what any place has written.
pub fn from_places(sql: &mut Sql, reader: Onlooker) -> QueryResult<Page<Note>> {
    let tables = format!(
        "places {} ON author_id = places.diner_id",
        sql.forced_join("notes", "notes_of_author")
    );
    let ids = nearest(&tables, reader.may_be_offered(), Cursor::default()).load(sql)?;
    load_page(sql, Cursor::default(), ids)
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
