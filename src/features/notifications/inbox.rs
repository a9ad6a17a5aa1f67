//! The `notifications` table.

use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable};

use crate::base::clock::Moment;
use crate::base::columns::enum_column;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::paging::{Cursor, Key, Page};
use crate::store::sql::conditions::{seek, visible};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::{notification_marks, notifications};
use crate::store::{Sql, Tx};

/// The unread count stops here, so that it costs a star no more than anyone else.
pub const MOST_COUNTED: usize = 20;

enum_column! {
    Kind { NewFan = 0, Closed = 1, Won = 2, Cancelled = 3, Replaced = 4 }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = notifications)]
pub struct Notification {
    pub id: i64,
    pub kind: Kind,
    pub fan_id: Option<DinerId>,
    pub lottery_id: Option<LotteryId>,
    pub created_at: Moment,
}

pub fn of_new_fan(tx: &mut Tx, diner: DinerId, fan: DinerId) -> QueryResult<()> {
    let row = (
        notifications::diner_id.eq(diner),
        notifications::kind.eq(Kind::NewFan),
        notifications::fan_id.eq(fan),
        notifications::created_at.eq(tx.now),
    );
    diesel::insert_into(notifications::table).values(row).execute(tx.sql).map(drop)
}

pub fn of_lottery(tx: &mut Tx, diners: &[DinerId], kind: Kind, lottery: LotteryId) -> QueryResult<()> {
    let now = tx.now;
    let row = |diner: &DinerId| {
        (
            notifications::diner_id.eq(*diner),
            notifications::kind.eq(kind),
            notifications::lottery_id.eq(lottery),
            notifications::created_at.eq(now),
        )
    };
    let rows: Vec<_> = diners.iter().map(row).collect();
    each_dialect!(tx.sql, |sql| diesel::insert_into(notifications::table).values(&rows).execute(sql))
        .map(drop)
}

#[diesel::declare_sql_function]
extern "SQL" {
    fn coalesce(value: Nullable<BigInt>, otherwise: BigInt) -> BigInt;
}

/// At most one more than [`MOST_COUNTED`].
pub fn unread(sql: &mut Sql, diner: DinerId) -> QueryResult<usize> {
    let mark = notification_marks::table.find(diner).select(notification_marks::read_through).single_value();
    let unread = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::id.gt(coalesce(mark, 0)))
        .filter(visible(notifications::fan_id));
    let unread = unread.select(notifications::id).limit(MOST_COUNTED as i64 + 1);
    Ok(each_dialect!(sql, |sql| unread.load::<i64>(sql))?.len())
}

pub fn page(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> QueryResult<Page<Notification>> {
    let mine =
        notifications::table.filter(notifications::diner_id.eq(diner)).filter(visible(notifications::fan_id));
    let rows = seek!(sql, mine.select(Notification::as_select()), cursor, notifications::id)?;
    Ok(Page::new(cursor, rows, |row: &Notification| Key::of_id(row.id)))
}

pub fn read_through(sql: &mut Sql, diner: DinerId) -> QueryResult<i64> {
    let mark = notification_marks::table.find(diner).select(notification_marks::read_through);
    Ok(mark.first(sql).optional()?.unwrap_or(0))
}

pub fn mark_read(tx: &mut Tx, diner: DinerId, newest_seen: i64) -> QueryResult<()> {
    let through = newest_seen.max(read_through(tx.sql, diner)?);
    let row = (notification_marks::diner_id.eq(diner), notification_marks::read_through.eq(through));
    each_dialect!(tx.sql, |sql| diesel::replace_into(notification_marks::table).values(row).execute(sql))
        .map(drop)
}

pub fn forget_fan(tx: &mut Tx, diner: DinerId, fan: DinerId) -> QueryResult<()> {
    let about_fan = notifications::table.filter(notifications::fan_id.eq(fan));
    diesel::delete(about_fan.filter(notifications::diner_id.eq(diner))).execute(tx.sql).map(drop)
}

/// Erases a batch of a deleted diner's notifications, received and caused, and says whether it found any.
pub fn erase_some(tx: &mut Tx, diner: DinerId) -> QueryResult<bool> {
    use crate::store::sql::conditions::among;
    let some = notifications::table.select(notifications::id).limit(1000);
    let mut ids: Vec<i64> = some.filter(notifications::diner_id.eq(diner)).load(tx.sql)?;
    ids.extend(some.filter(notifications::fan_id.eq(diner)).load::<i64>(tx.sql)?);
    Ok(diesel::delete(notifications::table.filter(among(notifications::id, &ids))).execute(tx.sql)? > 0)
}
