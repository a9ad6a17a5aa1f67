//! Finding notes by their words, the newest first, within a bounded time.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::access::Onlooker;
use super::photos::Photos;
use super::{Note, lists};
use crate::base::error::Result;
use crate::base::ids::NoteId;
use crate::base::paging::{Cursor, Key, PAGE_SIZE, Page};
use crate::base::text;
use crate::services::jobs::{self, Attempt, Job};
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::scanning::{Chunk, Searchable, anywhere};
use crate::store::sql::schema::{note_words, notes};
use crate::store::{Sql, Tx};

/// When it runs out, the page ends early and its link carries on from there.
const SCAN_TIME: Duration = Duration::from_millis(700);
const MATCHES_AT_ONCE: usize = 64;
const INDEXED_PER_COMMIT: i64 = 200;
const AROUND_IDEOGRAPH: char = '|';

pub(super) static WORDS: Searchable = Searchable {
    table: "note_words",
    words: "words",
    trigrams: "note_trigrams",
    packs: "note_packs",
};

/// Each word of the query must be somewhere in a note, if only as a part of a longer one.
pub fn page(
    sql: &mut Sql,
    query: &str,
    reader: Onlooker,
    cursor: Cursor,
) -> QueryResult<Page<Note>> {
    let words: Vec<_> = text::search_words(query)
        .iter()
        .map(|word| spread(word))
        .collect();
    if words.is_empty() {
        return Ok(Page::empty());
    }
    let (scan, upward) = (WORDS.scan(sql, &words), cursor.is_backward());
    let (deadline, mut found) = (Instant::now() + SCAN_TIME, Vec::new());
    let mut onward = Some(cursor.key().map_or(i64::MAX, |key| key.id));
    while let Some(from) = onward
        && found.len() <= PAGE_SIZE
        && Instant::now() < deadline
    {
        let Chunk { ids, edge } = scan.chunk_past(sql, from, upward)?;
        let matches = matching(sql, ids, &words, upward)?;
        onward = matches.get(MATCHES_AT_ONCE - 1).copied().or(edge);
        if !matches.is_empty() {
            let readable = notes::table
                .filter(among(notes::id, &matches))
                .filter(reader.may_be_offered());
            found.extend(readable.select(Note::as_select()).load(sql)?);
        }
    }
    let mut page = Page::slice(cursor, found, lists::key);
    let link = if upward {
        &mut page.previous
    } else {
        &mut page.next
    };
    *link = link.or(onward.map(Key::of_id));
    Ok(page)
}

fn matching(
    sql: &mut Sql,
    ids: Condition,
    words: &[String],
    upward: bool,
) -> QueryResult<Vec<i64>> {
    let mut found = note_words::table
        .select(note_words::id)
        .filter(ids)
        .into_boxed();
    for word in words {
        found = found.filter(note_words::words.like(anywhere(word)).escape('!'));
    }
    let ordered = if upward {
        found.order(note_words::id)
    } else {
        found.order(note_words::id.desc())
    };
    ordered.limit(MATCHES_AT_ONCE as i64).load(sql)
}

/// A Chinese word has one or two characters, and a trigram three. With a mark on each side, every character is one.
fn spread(searchable: &str) -> String {
    let mut spread = String::new();
    for c in searchable.chars() {
        if !text::is_ideograph(c) {
            spread.push(c);
            continue;
        }
        if !spread.ends_with(AROUND_IDEOGRAPH) {
            spread.push(AROUND_IDEOGRAPH);
        }
        spread.extend([c, AROUND_IDEOGRAPH]);
    }
    spread
}

fn words_of(body: &str, photos: &Photos) -> String {
    spread(&text::searchable(&format!(
        "{body} {}",
        photos.descriptions()
    )))
}

/// The note must have no words stored.
pub(super) fn index(tx: &mut Tx, id: NoteId, body: &str, photos: &Photos) -> QueryResult<()> {
    let words = words_of(body, photos);
    diesel::insert_into(note_words::table)
        .values((note_words::id.eq(id), note_words::words.eq(words)))
        .execute(tx.sql)?;
    WORDS.outdate(tx.sql, &[id])
}

pub(super) fn forget(tx: &mut Tx, id: NoteId) -> QueryResult<()> {
    diesel::delete(note_words::table.find(id)).execute(tx.sql)?;
    WORDS.outdate(tx.sql, &[id])
}

/// Works out the words of a batch of notes afresh, and queues the next. A migration queues the first.
#[derive(Serialize, Deserialize)]
pub struct IndexNotes {
    after: NoteId,
}

impl Job for IndexNotes {
    const KIND: &'static str = "index_notes";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            let later = notes::table
                .filter(notes::id.gt(self.after))
                .order(notes::id);
            let batch: Vec<Note> = later
                .limit(INDEXED_PER_COMMIT)
                .select(Note::as_select())
                .load(tx.sql)?;
            let ids: Vec<_> = batch.iter().map(|note| note.id).collect();
            let stored = note_words::table.filter(among(note_words::id, &ids));
            let stored: HashMap<NoteId, String> = stored.load(tx.sql)?.into_iter().collect();
            for note in &batch {
                if stored.get(&note.id) != Some(&words_of(&note.body, &note.photos)) {
                    forget(tx, note.id)?;
                    index(tx, note.id, &note.body, &note.photos)?;
                }
            }
            match batch.last() {
                Some(last) => jobs::enqueue(tx, &Self { after: last.id }),
                None => Ok(()),
            }
        })
    }
}
