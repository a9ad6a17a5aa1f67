//! What has come of an announcement for each fan. It counts each of them once, and keeps to their weekly limit.

use diesel::prelude::*;
use jiff::SignedDuration;
use serde_json::{Value, json};

use crate::base::clock::{Moment, days};
use crate::base::columns::enum_column;
use crate::base::error::Result;
use crate::base::ids::{DinerId, NoteId};
use crate::store::sql::conditions::{among, unindexed};
use crate::store::sql::schema::{announcement_marks as marks, announcements};
use crate::store::{Reader, Sql, Tx};

/// By mail or push, from all places together.
const MOST_IN_A_WEEK: usize = 2;
const WEEK: SignedDuration = days(7);
/// An announcement's figures are final after this long, and its marks then go.
pub const COUNTED_FOR: SignedDuration = days(30);
const PRUNED_PER_COMMIT: i64 = 200;

enum_column! {
    Mark {
        /// A letter or a push message is about to go. This is what the weekly limit counts.
        Sending = 0,
        Mailed = 1,
        Pushed = 2,
        Opened = 3,
        Unsubscribed = 4,
    }
}

/// Those of `fans` whose weekly limit leaves room for this note.
pub fn with_room(
    sql: &mut Sql,
    now: Moment,
    note: NoteId,
    fans: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    let sent_others: Vec<DinerId> = marks::table
        .filter(among(marks::diner_id, fans))
        .filter(marks::mark.eq(Mark::Sending))
        .filter(marks::note_id.ne(note))
        .filter(unindexed(marks::made_at, ">", (now - WEEK).0))
        .select(marks::diner_id)
        .load(sql)?;
    let has_room =
        |fan: &DinerId| sent_others.iter().filter(|other| *other == fan).count() < MOST_IN_A_WEEK;
    Ok(fans.iter().copied().filter(has_room).collect())
}

/// The first of a kind adds to the announcement's figure.
pub fn make(tx: &mut Tx, fan: DinerId, note: NoteId, mark: Mark) -> Result<()> {
    let is_first = diesel::delete(marks::table.find((fan, note, mark))).execute(tx.sql)? == 0;
    let row = (
        marks::diner_id.eq(fan),
        marks::note_id.eq(note),
        marks::mark.eq(mark),
        marks::made_at.eq(tx.now),
    );
    diesel::insert_into(marks::table)
        .values(row)
        .execute(tx.sql)?;
    if is_first && mark != Mark::Sending {
        let one_if = |counted| i64::from(mark == counted);
        let figures = (
            announcements::mailed.eq(announcements::mailed + one_if(Mark::Mailed)),
            announcements::pushed.eq(announcements::pushed + one_if(Mark::Pushed)),
            announcements::opened.eq(announcements::opened + one_if(Mark::Opened)),
            announcements::unsubscribed
                .eq(announcements::unsubscribed + one_if(Mark::Unsubscribed)),
        );
        let counting = announcements::table
            .find(note)
            .filter(announcements::due_at.gt(tx.now - COUNTED_FOR));
        diesel::update(counting).set(figures).execute(tx.sql)?;
    }
    Ok(())
}

pub fn prune(tx: &mut Tx) -> Result<usize> {
    let old = marks::table.filter(marks::made_at.lt(tx.now - COUNTED_FOR));
    let fans: Vec<DinerId> = old
        .limit(PRUNED_PER_COMMIT)
        .select(marks::diner_id)
        .load(tx.sql)?;
    let is_old = unindexed(marks::made_at, "<", (tx.now - COUNTED_FOR).0);
    Ok(diesel::delete(
        marks::table
            .filter(among(marks::diner_id, &fans))
            .filter(is_old),
    )
    .execute(tx.sql)?)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(marks::table.filter(marks::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let hers = marks::table.filter(marks::diner_id.eq(diner));
    let rows: Vec<(NoteId, Mark, Moment)> = hers
        .select((marks::note_id, marks::mark, marks::made_at))
        .load(db.sql)?;
    let to_json = |(note, mark, at): (NoteId, Mark, Moment)| json!({"note": note, "what": mark, "at": at.timestamp()});
    Ok(json!({"announcements": rows.into_iter().map(to_json).collect::<Value>()}))
}
