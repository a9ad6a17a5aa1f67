//! Erases old notifications that have been read or withdrawn, and old announcements.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::news::Kind;
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::store::sql::conditions::among;
use crate::store::sql::schema::{notification_marks, notifications};
use crate::store::{Sql, Store};

const LIFETIME: SignedDuration = days(90);
const ROWS_AT_ONCE: i64 = 2000;

/// As [`read_state`] selects it.
#[derive(Queryable)]
pub(super) struct ReadState {
    pub id: i64,
    created_at: Moment,
    is_read: bool,
    is_withdrawn: bool,
    read_through: Option<i64>,
}

#[diesel::dsl::auto_type(no_type_alias)]
pub(super) fn read_state() -> _ {
    let mark = notification_marks::table
        .filter(notification_marks::diner_id.eq(notifications::diner_id))
        .select(notification_marks::read_through)
        .single_value();
    (
        notifications::id,
        notifications::created_at,
        notifications::is_read,
        notifications::is_withdrawn,
        mark,
    )
}

impl ReadState {
    pub fn has_been_read(&self) -> bool {
        self.is_read || self.read_through.is_some_and(|mark| self.id <= mark)
    }
}

/// Ids rise with time, so it walks them from the oldest, outside the write lock, until it meets a young one.
pub fn prune(store: &Store) -> Result<()> {
    let (cutoff, mut after) = (store.now() - LIFETIME, 0);
    loop {
        let mut rows = store.read_blocking(|db| Ok(rows_after(db.sql, after)?))?;
        rows.retain(|(_, row)| row.created_at < cutoff);
        let Some((_, last)) = rows.last() else {
            return Ok(());
        };
        after = last.id;
        let read: Vec<_> = rows
            .iter()
            .filter(|(kind, row)| {
                row.has_been_read() || row.is_withdrawn || *kind == Kind::Announced
            })
            .map(|(_, row)| row.id)
            .collect();
        if !read.is_empty() {
            store.write_batch(move |tx| {
                Ok(
                    diesel::delete(notifications::table.filter(among(notifications::id, &read)))
                        .execute(tx.sql)?,
                )
            })?;
        }
    }
}

fn rows_after(sql: &mut Sql, after: i64) -> QueryResult<Vec<(Kind, ReadState)>> {
    notifications::table
        .filter(notifications::id.gt(after))
        .order(notifications::id)
        .limit(ROWS_AT_ONCE)
        .select((notifications::kind, read_state()))
        .load(sql)
}
