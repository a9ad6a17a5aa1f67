//! Finding diners. Handles and the starts of names come from indexes; parts of names from a timed search.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::{email, member_record};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, PAGE_SIZE, Page, ROWS_TO_LOAD};
use crate::base::text;
use crate::services::jobs::{self, Attempt, Job};
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among, seek};
use crate::store::sql::scanning::{Chunk, Searchable, anywhere};
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::{Audience, Status};

/// Further matches of a prefix turn up in the scan.
const MOST_BY_PREFIX: i64 = 100;
/// Lifts an exact match above every match of a prefix.
const EXACT_BONUS: i64 = 2;
/// Whoever typed a whole handle has found whom they sought. A small site's other matches still fit the page.
const ROWS_AFTER_WHOLE_HANDLE: i64 = 500;
const WHOLE_HANDLE: i64 = 2 + EXACT_BONUS;
/// When it runs out, the page ends early and its link carries on from there.
const SCAN_TIME: Duration = Duration::from_secs(1);
const QUICK_SCAN_TIME: Duration = Duration::from_millis(100);
/// Whoever typed a whole handle or name should not wait long for others that only contain it.
const SCAN_TIME_AFTER_EXACT: Duration = Duration::from_millis(20);

pub(super) static NAMES: Searchable = Searchable {
    table: "diners",
    words: "CONCAT_WS(' ', name_key, handle_key)",
    trigrams: "diner_trigrams",
    packs: "diner_packs",
};

/// Exact matches, then prefixes, then the rest; within each, the newest diner first.
/// An empty query lists everyone.
pub fn page(
    sql: &mut Sql,
    query: &str,
    audience: Audience,
    cursor: Cursor,
) -> QueryResult<Page<DinerId>> {
    within(SCAN_TIME, sql, query, audience, cursor)
}

/// As the first [`page`], for a screen that has other things to search too.
pub fn quick_page(sql: &mut Sql, query: &str) -> QueryResult<Page<DinerId>> {
    within(
        QUICK_SCAN_TIME,
        sql,
        query,
        Audience::Everyone,
        Cursor::default(),
    )
}

fn within(
    scan_time: Duration,
    sql: &mut Sql,
    query: &str,
    audience: Audience,
    cursor: Cursor,
) -> QueryResult<Page<DinerId>> {
    let sought = text::search_key(query).replace(char::is_control, "\u{fffd}");
    if sought.is_empty() {
        let listed = diners::table.filter(audience.sees_row()).select(diners::id);
        return Ok(Page::new(
            cursor,
            seek!(sql, listed, cursor, diners::id)?,
            |id| Key::of_id(*id),
        ));
    }
    let handle = sought
        .strip_prefix('@')
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&sought);
    let search = Search {
        name: &sought,
        handle,
        words: text::search_words(query),
        audience,
        scan_time,
    };
    let best = search.best(sql)?;
    let mut ranked: Vec<Key> = best.iter().map(|(id, rank)| Key::new(*rank, *id)).collect();
    ranked.sort_unstable();

    let mut keys = Vec::new();
    let mut stopped_at = None;
    if let Some(start) = cursor.before {
        if start.rank == 0 {
            stopped_at = search.scan(sql, start.id, true, &best, &mut keys)?;
        }
        keys.extend(
            ranked
                .into_iter()
                .filter(|key| *key > start && stopped_at.is_none()),
        );
    } else {
        keys.extend(
            ranked
                .into_iter()
                .rev()
                .filter(|key| cursor.after.is_none_or(|start| *key < start)),
        );
        let from = cursor
            .after
            .filter(|start| start.rank == 0)
            .map_or(i64::MAX, |start| start.id);
        stopped_at = search.scan(sql, from, false, &best, &mut keys)?;
    }
    let mut page = Page::new(cursor, keys, |key| *key).map(|key| DinerId(key.id));
    let onward = if cursor.is_backward() {
        &mut page.previous
    } else {
        &mut page.next
    };
    *onward = onward.or(stopped_at.map(Key::of_id));
    Ok(page)
}

/// As [`page`], unless the query is exactly an address, a member's number or a phone.
pub fn for_admins(
    sql: &mut Sql,
    query: &str,
    audience: Audience,
    cursor: Cursor,
) -> QueryResult<Page<DinerId>> {
    let standings = diners::table.select((diners::id, diners::status));
    let owners: Vec<(DinerId, Status)> = match email::parse_known(query) {
        Ok(address) => standings.filter(diners::email.eq(address)).load(sql)?,
        Err(_) => match &member_record::search(sql, query)?[..] {
            [] => return page(sql, query, audience, cursor),
            members => standings.filter(among(diners::id, members)).load(sql)?,
        },
    };
    let seen = owners
        .into_iter()
        .filter(|(_, status)| audience.sees(*status));
    Ok(Page::slice(
        cursor,
        seen.map(|(id, _)| id).collect(),
        |id| Key::of_id(*id),
    ))
}

struct Search<'a> {
    name: &'a str,
    handle: &'a str,
    words: Vec<String>,
    scan_time: Duration,
    audience: Audience,
}

impl Search<'_> {
    /// The indexed matches, each with its rank from 1 to 4.
    fn best(&self, sql: &mut Sql) -> QueryResult<HashMap<DinerId, i64>> {
        let mut best: HashMap<DinerId, i64> = HashMap::new();
        macro_rules! by_prefix {
            ($column:expr, $sought:expr, $rank:expr) => {
                let range = diners::table
                    .filter($column.between($sought, format!("{}\u{10ffff}", $sought)));
                let rows = range.order($column).limit(MOST_BY_PREFIX).select((
                    diners::id,
                    diners::status,
                    $column,
                ));
                for (id, status, key) in rows.load::<(DinerId, Status, String)>(sql)? {
                    if self.audience.sees(status) {
                        let rank = best.entry(id).or_default();
                        *rank = (*rank).max(if key == $sought {
                            $rank + EXACT_BONUS
                        } else {
                            $rank
                        });
                    }
                }
            };
        }
        by_prefix!(diners::name_key, self.name, 1);
        by_prefix!(diners::handle_key, self.handle, 2);
        Ok(best)
    }

    /// Adds the other matches past an id until `keys` fills a page. Gives where it stopped if time ran out.
    fn scan(
        &self,
        sql: &mut Sql,
        mut from: i64,
        upward: bool,
        best: &HashMap<DinerId, i64>,
        keys: &mut Vec<Key>,
    ) -> QueryResult<Option<i64>> {
        let best_rank = keys.first().map_or(0, |key| key.rank);
        // "lee" may well be meant as part of a name too.
        let is_found = best_rank == WHOLE_HANDLE && !self.name.chars().all(char::is_alphabetic);
        let (scan, time) = if is_found {
            // Common trigrams have long lists, which take longer to merge than one short look takes.
            (
                NAMES.scan_every_row(ROWS_AFTER_WHOLE_HANDLE),
                Duration::ZERO,
            )
        } else if best_rank > EXACT_BONUS {
            (NAMES.scan(sql, &self.words), SCAN_TIME_AFTER_EXACT)
        } else {
            (NAMES.scan(sql, &self.words), self.scan_time)
        };
        let deadline = Instant::now() + time;
        while keys.len() <= PAGE_SIZE {
            let Chunk { ids, edge } = scan.chunk_past(sql, from, upward)?;
            let found = self.matches(sql, ids, upward, ROWS_TO_LOAD + best.len() as i64)?;
            keys.extend(
                found
                    .into_iter()
                    .filter(|id| !best.contains_key(id))
                    .map(Key::of_id),
            );
            let Some(edge) = edge else { break };
            if Instant::now() > deadline {
                return Ok(Some(edge));
            }
            from = edge;
        }
        Ok(None)
    }

    fn matches(
        &self,
        sql: &mut Sql,
        ids: Condition,
        upward: bool,
        limit: i64,
    ) -> QueryResult<Vec<DinerId>> {
        let mut found = diners::table
            .select(diners::id)
            .filter(ids)
            .filter(self.audience.sees_row())
            .into_boxed();
        // Every word must be in the name or the handle, in any order.
        for word in &self.words {
            let in_name = diners::name_key.like(anywhere(word)).escape('!');
            found = found.filter(in_name.or(diners::handle_key.like(anywhere(word)).escape('!')));
        }
        let ordered = if upward {
            found.order(diners::id)
        } else {
            found.order(diners::id.desc())
        };
        ordered.limit(limit).load(sql)
    }
}

/// Works out a batch of stored search keys afresh, and queues the next. A migration queues the first.
#[derive(Serialize, Deserialize)]
pub struct RefreshKeys {
    after: DinerId,
}

impl Job for RefreshKeys {
    const KIND: &'static str = "refresh_search_keys";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            let batch = diners::table
                .filter(diners::id.gt(self.after))
                .order(diners::id)
                .limit(500);
            let rows: Vec<(DinerId, String, String)> = batch
                .select((diners::id, diners::name, diners::name_key))
                .load(tx.sql)?;
            for (id, name, stored_key) in &rows {
                let key = text::search_key(name);
                if key != *stored_key {
                    diesel::update(diners::table.find(id))
                        .set(diners::name_key.eq(key))
                        .execute(tx.sql)?;
                    NAMES.outdate(tx.sql, &[*id])?;
                }
            }
            match rows.last() {
                Some(&(after, ..)) => jobs::enqueue(tx, &Self { after }),
                None => Ok(()),
            }
        })
    }
}
