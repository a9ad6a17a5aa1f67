//! A page of several authors' notes, at a cost that does not grow with all that they have ever written.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable};

use super::{Note, lists};
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, ROWS_TO_LOAD};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, RawQuery, Tables, among, compare, unindexed};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::notes;

const INDEX: &str = "notes_of_author";
/// Below this, listing every note's id costs MySQL less than looking into each author's span.
const MANY_NOTES: usize = 1000;

/// Where one author's notes lie, going away from the cursor.
#[derive(Queryable)]
struct Span {
    author: DinerId,
    first: Option<i64>,
    /// The note with which they alone would fill the page.
    filling: Option<i64>,
}

/// As [`lists::nearest`]. `authors` has a column named `account`.
pub fn nearest_by(
    sql: &mut Sql,
    authors: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    let join = format!(
        " {} ON author_id = account",
        sql.forced_join("notes", INDEX)
    );
    let their_notes = authors.clone().within("", &join);
    if sql.is_sqlite() {
        // SQLite leaves an author at their first note that misses the page. MySQL would read on.
        return lists::nearest(sql, their_notes, which, cursor);
    }
    match all_ids_if_few(sql, their_notes, which.clone(), cursor)? {
        Some(ids) => load_nearest(sql, ids, cursor),
        None => nearest_by_spans(sql, authors, which, cursor),
    }
}

fn all_ids_if_few(
    sql: &mut Sql,
    their_notes: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Option<Vec<i64>>> {
    let (sign, _, edge) = lists::away_from(cursor);
    let wanted = compare(notes::id, sign, edge).and_also(which);
    let query: RawQuery<BigInt> = their_notes
        .within("SELECT id FROM", "")
        .followed_by(wanted.within("WHERE", &format!(" LIMIT {MANY_NOTES}")))
        .into_statement();
    let ids: Vec<i64> = each_dialect!(sql, |sql| query.load(sql))?;
    Ok((ids.len() < MANY_NOTES).then_some(ids))
}

fn load_nearest(sql: &mut Sql, mut ids: Vec<i64>, cursor: Cursor) -> QueryResult<Vec<Note>> {
    ids.sort_unstable();
    if !cursor.is_backward() {
        ids.reverse();
    }
    ids.truncate(ROWS_TO_LOAD as usize);
    let rows = notes::table.filter(among(notes::id, &ids));
    each_dialect!(sql, |sql| rows.select(Note::as_select()).load(sql))
}

/// Finds how far the page can reach, and reads only that far.
fn nearest_by_spans(
    sql: &mut Sql,
    authors: Tables,
    which: Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Note>> {
    let spans = nearest_spans(sql, authors, &which, cursor)?;
    if spans.is_empty() {
        return Ok(Vec::new());
    }
    let authors: Vec<_> = spans.iter().map(|span| span.author).collect();
    let in_reach = among(notes::author_id, &authors)
        .and_also(is_within_a_page(&spans, cursor))
        .and_also(which);
    let by_author = Tables::new(sql.by_index("notes", INDEX), Vec::new());
    lists::nearest(sql, by_author, in_reach, cursor)
}

/// Of the authors who may have a note on the page.
fn nearest_spans(
    sql: &mut Sql,
    authors: Tables,
    which: &Condition,
    cursor: Cursor,
) -> QueryResult<Vec<Span>> {
    let (sign, order, edge) = lists::away_from(cursor);
    let theirs = format!(
        "(SELECT id FROM {} WHERE author_id = account AND",
        sql.by_index("notes", INDEX)
    );
    let note_after = |skipped: i64| {
        let rest = format!(" ORDER BY author_id {order}, id {order} LIMIT 1 OFFSET {skipped})");
        unindexed(notes::id, sign, edge)
            .and_also(which.clone())
            .within(&theirs, &rest)
    };
    let nearest_authors = note_after(0)
        .within("FROM (SELECT account,", " AS first_id FROM")
        .followed_by(authors)
        .within(
            "",
            &format!(
                " ORDER BY COALESCE(first_id, {}) {order} LIMIT {ROWS_TO_LOAD}) nearest",
                far_end(cursor)
            ),
        );
    let query: RawQuery<(BigInt, Nullable<BigInt>, Nullable<BigInt>)> =
        note_after(ROWS_TO_LOAD - 1)
            .within("SELECT account, first_id,", "")
            .followed_by(nearest_authors)
            .into_statement();
    let mut spans: Vec<Span> = each_dialect!(sql, |sql| query.load(sql))?;
    spans.retain(|span| span.first.is_some());
    Ok(spans)
}

/// The page is full once any one author has filled it, or once so many authors have had a note each.
fn is_within_a_page(spans: &[Span], cursor: Cursor) -> Condition {
    let mut ends: Vec<i64> = spans.iter().filter_map(|span| span.filling).collect();
    let firsts = spans.iter().filter_map(|span| span.first);
    if spans.len() as i64 == ROWS_TO_LOAD {
        ends.extend(if cursor.is_backward() {
            firsts.max()
        } else {
            firsts.min()
        });
    }
    let (operator, nearest) = if cursor.is_backward() {
        ("<=", ends.into_iter().min())
    } else {
        (">=", ends.into_iter().max())
    };
    compare(notes::id, operator, nearest.unwrap_or(far_end(cursor)))
}

fn far_end(cursor: Cursor) -> i64 {
    if cursor.is_backward() { i64::MAX } else { 0 }
}
