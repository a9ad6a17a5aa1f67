//! My own notes, and those of the accounts that I follow.
//! Gathering from each of them is slow if they are many; walking all notes is slow if they are quiet.

use diesel::prelude::*;

use super::access::{self, Onlooker};
use super::cards::{self, NoteCard};
use super::{Note, lists, merging};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, PAGE_SIZE, Page};
use crate::features::follows::{graph, queries};
use crate::store::sql::conditions::{Condition, Tables, anyone, compare};
use crate::store::sql::schema::notes;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql};

/// For someone who follows this many, the newest notes are likely to hold a page of theirs.
const WALK_FROM_FOLLOWS: i64 = 300;
/// In notes. If the short walk finds none, the long one would hardly fill a page.
const WALK_LENGTHS: [i64; 2] = [120, 1000];

/// `None` if I follow nobody.
pub fn page(db: &mut Reader, me: DinerId, cursor: Cursor) -> Result<Option<Page<NoteCard>>> {
    let Some(notes) = find(db.sql, me, cursor)? else {
        return Ok(None);
    };
    let found = notes.len();
    let mut cards = cards::load(db, Onlooker::Diner(me), notes)?;
    // A hidden author's note gets no card. That is rare, so only then is every author checked.
    if cards.len() < found {
        let notes = gather_visible(db.sql, me, anyone(), cursor)?;
        cards = cards::load(db, Onlooker::Diner(me), notes)?;
    }
    Ok(Some(Page::slice(cursor, cards, |card| {
        lists::key(&card.note)
    })))
}

/// The newest page of what the places that I follow have written.
pub fn from_my_places(sql: &mut Sql, me: DinerId) -> QueryResult<Page<Note>> {
    let found = gather_visible(sql, me, access::author_is_place(), Cursor::default())?;
    Ok(Page::slice(Cursor::default(), found, lists::key))
}

/// The notes for one page, and one more. Some may be by hidden authors.
fn find(sql: &mut Sql, me: DinerId, cursor: Cursor) -> QueryResult<Option<Vec<Note>>> {
    // This spares the usual page a count of its own.
    let few = queries::followed_accounts_unless(me, WALK_FROM_FOLLOWS);
    let gathered = gather(sql, me, few, anyone(), cursor)?;
    if gathered.iter().any(|note| note.author_id != me) {
        return Ok(Some(gathered));
    }
    let following = graph::count_follows_up_to(sql, me, WALK_FROM_FOLLOWS)?;
    if following < WALK_FROM_FOLLOWS {
        return Ok((following > 0).then_some(gathered));
    }
    match walk(sql, me, cursor)? {
        Some(walked) => Ok(Some(walked)),
        None => gather_visible(sql, me, anyone(), cursor).map(Some),
    }
}

fn gather_visible(
    sql: &mut Sql,
    me: DinerId,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    gather(
        sql,
        me,
        queries::followed_accounts(me),
        which.and_also(visible(notes::author_id)),
        cursor,
    )
}

/// Reads the index of my own notes, and that of each of the `accounts`.
fn gather(
    sql: &mut Sql,
    me: DinerId,
    accounts: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    let myself = Tables::new("UNION ALL SELECT ?) accounts".to_owned(), vec![me.0]);
    let accounts = accounts.within("(", "").followed_by(myself);
    let readable = which.and_also(Onlooker::Diner(me).is_in_audience());
    merging::nearest_by(sql, accounts, readable, cursor)
}

/// `None` unless the notes near the cursor fill a page, and show that there is another.
fn walk(sql: &mut Sql, me: DinerId, cursor: Cursor) -> QueryResult<Option<Vec<Note>>> {
    let start = match cursor.key() {
        Some(key) => key.id,
        None => notes::table
            .select(diesel::dsl::max(notes::id))
            .first::<Option<i64>>(sql)?
            .unwrap_or(0),
    };
    for length in WALK_LENGTHS {
        let is_mine_or_followed =
            access::follows_author(me).or_else(compare(notes::author_id, "=", me.0));
        let wanted = compare(notes::id, ">", start.saturating_sub(length))
            .and_also(compare(notes::id, "<", start.saturating_add(length)))
            .and_also(is_mine_or_followed)
            .and_also(Onlooker::Diner(me).may_read());
        let found = lists::nearest(
            sql,
            Tables::new("notes".to_owned(), Vec::new()),
            wanted,
            cursor,
        )?;
        if found.len() > PAGE_SIZE {
            return Ok(Some(found));
        }
        if found.is_empty() {
            break;
        }
    }
    Ok(None)
}
