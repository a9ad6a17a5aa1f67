//! What others have written about a place: first those whom the reader follows, and then the rest.

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use super::access::{self, Onlooker};
use super::{Note, lists};
use crate::base::caller::Caller;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, PAGE_SIZE, Page};
use crate::features::follows::queries;
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, Tables, anyone, compare, seek, unindexed};
use crate::store::sql::schema::notes;

/// Up to this many notes about a place are quicker to walk than a reader's follows may be.
const FEW: i64 = 100;

/// Its number is the rank in a note's key.
#[derive(Clone, Copy)]
enum Group {
    Followed = 1,
    Rest = 0,
}

struct Mentions {
    place: DinerId,
    reader: Onlooker,
    is_manager: bool,
}

/// Each comes with its place in the order.
pub fn page(
    sql: &mut Sql,
    place: DinerId,
    reader: Onlooker,
    caller: Option<&Caller>,
    cursor: Cursor,
) -> QueryResult<Page<(Key, Note)>> {
    let is_manager = caller.is_some_and(|caller| caller.manages.includes(place));
    let mentions = Mentions {
        place,
        reader,
        is_manager,
    };
    let groups = if cursor.is_backward() {
        [Group::Rest, Group::Followed]
    } else {
        [Group::Followed, Group::Rest]
    };
    let mut ranked = Vec::new();
    for group in groups {
        if ranked.len() <= PAGE_SIZE
            && let Some(start) = group.start(cursor)
        {
            let notes = mentions.load(sql, group, start)?.into_iter();
            ranked.extend(notes.map(|note| (Key::new(group as i64, note.id), note)));
        }
    }
    Ok(Page::slice(cursor, ranked, |(key, _)| *key))
}

impl Group {
    /// Where the page begins within this group. `None` if the cursor is past it.
    fn start(self, cursor: Cursor) -> Option<Cursor> {
        let rank = self as i64;
        match cursor.key() {
            Some(key) if key.rank == rank => Some(cursor),
            Some(key) if (rank > key.rank) != cursor.is_backward() => None,
            _ => Some(Cursor {
                before: cursor.is_backward().then_some(Key::of_id(0)),
                after: None,
            }),
        }
    }
}

impl Mentions {
    /// A walk through the place's notes stops early only if most of them are wanted.
    /// Where few may be, it goes by their authors.
    fn load(&self, sql: &mut Sql, group: Group, start: Cursor) -> QueryResult<Vec<Note>> {
        let walk = Tables::new(sql.by_index("notes", "notes_about_place"), Vec::new());
        let (tables, is_in_group) = match (group, self.reader) {
            (Group::Followed, Onlooker::Diner(me)) if self.are_few(sql)? => {
                (walk, access::follows_author(me))
            }
            (Group::Followed, Onlooker::Diner(me)) => {
                (by_authors(sql, queries::followed_accounts(me)), anyone())
            }
            (Group::Followed, _) => return Ok(Vec::new()),
            (Group::Rest, Onlooker::Diner(me)) => (walk, access::follows_author(me).negated()),
            (Group::Rest, Onlooker::Guest) => (walk, anyone()),
            (Group::Rest, Onlooker::Outsider) => {
                let places = "SELECT diner_id AS account FROM places WHERE diner_id <> ?";
                (
                    by_authors(sql, Tables::new(places.to_owned(), vec![self.place.0])),
                    anyone(),
                )
            }
        };
        lists::nearest(
            sql,
            tables,
            self.is_on_page()
                .and_also(is_in_group)
                .and_also(self.is_shown()),
            start,
        )
    }

    fn are_few(&self, sql: &mut Sql) -> QueryResult<bool> {
        let one_more = compare(notes::place_id, "=", self.place.0)
            .into_query::<BigInt>("SELECT id FROM notes", &format!("LIMIT 1 OFFSET {FEW}"));
        Ok(one_more.load::<i64>(sql)?.is_empty())
    }

    fn is_on_page(&self) -> Condition {
        let place = self.place.0;
        compare(notes::place_id, "=", place)
            .and_also(unindexed(notes::author_id, "<>", place))
            .and_also(Condition::new(
                "COALESCE(off_page_of, 0) <> ?".to_owned(),
                vec![place],
            ))
    }

    /// A block must not hide a note from the one who could take it off the page.
    fn is_shown(&self) -> Condition {
        if self.is_manager {
            self.reader.may_read()
        } else {
            self.reader.may_be_offered()
        }
    }
}

/// `accounts` selects one column, named `account`.
fn by_authors(sql: &Sql, accounts: Tables) -> Tables {
    let join = sql.forced_join("notes", "mentions_by_author");
    accounts.within("(", &format!(") accounts {join} ON author_id = account"))
}

/// Those that are kept off the place's page, for its manager.
pub fn taken_off(
    sql: &mut Sql,
    place: DinerId,
    reader: Onlooker,
    cursor: Cursor,
) -> QueryResult<Page<Note>> {
    let off = notes::table
        .filter(notes::off_page_of.eq(place))
        .filter(unindexed(notes::place_id, "=", place.0))
        .filter(reader.may_read());
    Ok(Page::new(
        cursor,
        seek!(sql, off.select(Note::as_select()), cursor, notes::id)?,
        lists::key,
    ))
}
