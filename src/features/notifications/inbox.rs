//! A diner's notifications. Each is read once it has been shown, or once the diner marks them all.

use anyhow::Context;
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable};
use serde_json::{Value, json};

use super::news::{Kind, News, StoredNews};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::{DinerId, ReplyId};
use crate::base::paging::{Cursor, Key, Page};
use crate::services::personal_data::ROWS_AT_ONCE;
use crate::store::sql::conditions::{Condition, among, among_pairs, compare, seek, unindexed};
use crate::store::sql::dialect::{each_dialect, store_rows};
use crate::store::sql::schema::{notification_marks, notifications};
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

/// The unread count stops here, so that it costs a star no more than anyone else.
const MOST_COUNTED: usize = 20;

pub struct Notification {
    pub id: i64,
    pub news: News,
    pub is_read: bool,
    pub at: Moment,
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = notifications)]
struct StoredNotification {
    id: i64,
    #[diesel(embed)]
    news: StoredNews,
    is_read: bool,
    created_at: Moment,
}

impl StoredNotification {
    fn parse(self, read_through: i64) -> Result<Notification> {
        Ok(Notification {
            id: self.id,
            news: self.news.parse().context("a notification has no subject")?,
            is_read: self.is_read || self.id <= read_through,
            at: self.created_at,
        })
    }
}

pub fn notify(tx: &mut Tx, diners: &[DinerId], news: News) -> QueryResult<()> {
    notify_each(
        tx,
        &diners
            .iter()
            .map(|diner| (*diner, news))
            .collect::<Vec<_>>(),
    )
}

pub fn notify_each(tx: &mut Tx, news: &[(DinerId, News)]) -> QueryResult<()> {
    if news.is_empty() {
        return Ok(());
    }
    let now = tx.now;
    let row = |&(diner, news): &(DinerId, News)| {
        (
            notifications::diner_id.eq(diner),
            StoredNews::from(news),
            notifications::created_at.eq(now),
        )
    };
    let rows: Vec<_> = news.iter().map(row).collect();
    store_rows!(tx.sql, diesel::insert_into(notifications::table), rows).map(drop)
}

/// As [`notify_each`], in place of earlier news of the same subjects. The news must be of one kind, and each subject
/// must concern only the diners who are named with it.
pub fn renew(tx: &mut Tx, news: &[(DinerId, News)]) -> QueryResult<()> {
    let Some((_, first)) = news.first() else {
        return Ok(());
    };
    let diners: Vec<_> = news.iter().map(|(diner, _)| *diner).collect();
    let mut subjects: Vec<_> = news
        .iter()
        .filter_map(|(_, news)| StoredNews::from(*news).subject_id)
        .collect();
    subjects.dedup();
    let earlier = notifications::table
        .filter(among(notifications::subject_id, &subjects))
        .filter(among(notifications::diner_id, &diners))
        .filter(notifications::kind.eq(StoredNews::from(*first).kind));
    diesel::delete(earlier).execute(tx.sql)?;
    notify_each(tx, news)
}

/// Takes back news that is no longer true.
pub fn retract(tx: &mut Tx, diner: DinerId, news: News) -> QueryResult<()> {
    let StoredNews {
        kind,
        actor_id,
        subject_id,
    } = news.into();
    let theirs = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::kind.eq(kind));
    match subject_id {
        Some(subject) => {
            diesel::delete(theirs.filter(notifications::subject_id.eq(subject))).execute(tx.sql)?
        }
        None => {
            diesel::delete(theirs.filter(notifications::actor_id.eq(actor_id))).execute(tx.sql)?
        }
    };
    Ok(())
}

pub fn retract_replies(tx: &mut Tx, replies: &[ReplyId]) -> QueryResult<()> {
    if !replies.is_empty() {
        let about_them = notifications::table.filter(among(notifications::subject_id, replies));
        diesel::delete(about_them.filter(notifications::kind.eq(Kind::Replied))).execute(tx.sql)?;
    }
    Ok(())
}

/// For a block: nothing that one of them caused is news to the other. The rows stay, or blocking and unblocking
/// would be a way to ring the bell again.
pub fn withdraw_all_between(tx: &mut Tx, one: DinerId, other: DinerId) -> QueryResult<()> {
    let columns = (notifications::actor_id, notifications::diner_id);
    diesel::update(
        notifications::table.filter(among_pairs(columns, &[(one, other), (other, one)])),
    )
    .set(notifications::is_withdrawn.eq(true))
    .execute(tx.sql)?;
    Ok(())
}

fn is_shown() -> Condition {
    unindexed(notifications::is_withdrawn, "=", 0).and_also(visible(notifications::actor_id))
}

#[diesel::declare_sql_function]
extern "SQL" {
    fn coalesce(value: Nullable<BigInt>, otherwise: BigInt) -> BigInt;
}

/// At most one more than [`MOST_COUNTED`].
pub fn unread(sql: &mut Sql, diner: DinerId) -> QueryResult<usize> {
    let mark = notification_marks::table
        .find(diner)
        .select(notification_marks::read_through)
        .single_value();
    let unread = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::is_read.eq(false))
        .filter(notifications::id.gt(coalesce(mark, 0)))
        .filter(is_shown())
        .select(notifications::id)
        .limit(MOST_COUNTED as i64 + 1);
    Ok(each_dialect!(sql, |sql| unread.load::<i64>(sql))?.len())
}

/// For a query on `diners`: false only if [`unread`] would give 0.
pub fn may_have_unread() -> Condition {
    let newest = "SELECT newest.id FROM notifications newest WHERE newest.diner_id = diners.id AND newest.is_read = 0 ORDER BY newest.id DESC LIMIT 1";
    let mark =
        "SELECT read_through FROM notification_marks WHERE notification_marks.diner_id = diners.id";
    Condition::new(
        format!("COALESCE(({newest}), 0) > COALESCE(({mark}), 0)"),
        Vec::new(),
    )
}

/// An unread count as the masthead prints it: empty, "7" or "20+".
pub fn badge(unread: usize) -> String {
    match unread {
        0 => String::new(),
        1..=MOST_COUNTED => unread.to_string(),
        _ => format!("{MOST_COUNTED}+"),
    }
}

pub fn page(sql: &mut Sql, diner: DinerId, cursor: Cursor) -> Result<Page<Notification>> {
    let mine = notifications::table.filter(notifications::diner_id.eq(diner));
    let shown = mine
        .filter(is_shown())
        .select(StoredNotification::as_select());
    let rows = seek!(sql, shown, cursor, notifications::id)?;
    Ok(Page::new(
        cursor,
        parse_all(sql, diner, rows)?,
        |notification| Key::of_id(notification.id),
    ))
}

/// If the diner is shown this news.
pub fn find(sql: &mut Sql, diner: DinerId, news: News) -> Result<Option<Notification>> {
    let StoredNews {
        kind,
        actor_id,
        subject_id,
    } = news.into();
    let is_about_it = match subject_id {
        Some(subject) => compare(notifications::subject_id, "=", subject),
        None => compare(
            notifications::actor_id,
            "=",
            actor_id.map_or(0, |actor| actor.0),
        ),
    };
    let rows = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::kind.eq(kind))
        .filter(is_about_it.and_also(is_shown()))
        .select(StoredNotification::as_select())
        .load(sql)?;
    Ok(parse_all(sql, diner, rows)?.pop())
}

fn parse_all(
    sql: &mut Sql,
    diner: DinerId,
    rows: Vec<StoredNotification>,
) -> Result<Vec<Notification>> {
    let mark = notification_marks::table
        .find(diner)
        .select(notification_marks::read_through);
    let read_through = mark.first(sql).optional()?.unwrap_or(0);
    rows.into_iter()
        .map(|row| row.parse(read_through))
        .collect()
}

pub fn mark_read(tx: &mut Tx, ids: &[i64]) -> QueryResult<()> {
    let shown = notifications::table.filter(among(notifications::id, ids));
    diesel::update(shown)
        .set(notifications::is_read.eq(true))
        .execute(tx.sql)?;
    Ok(())
}

/// One row does it, however many there are. Whatever came after `newest_seen` stays unread.
pub fn mark_all_read(tx: &mut Tx, diner: DinerId, newest_seen: i64) -> QueryResult<()> {
    let seen = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::id.le(newest_seen));
    let newest = seen
        .select(diesel::dsl::max(notifications::id))
        .first::<Option<i64>>(tx.sql)?;
    let mark = notification_marks::table
        .find(diner)
        .select(notification_marks::read_through);
    let through = newest.max(mark.first(tx.sql).optional()?).unwrap_or(0);
    let row = (
        notification_marks::diner_id.eq(diner),
        notification_marks::read_through.eq(through),
    );
    each_dialect!(tx.sql, |sql| diesel::replace_into(
        notification_marks::table
    )
    .values(row)
    .execute(sql))?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId, after: Option<Key>) -> Result<Vec<(Key, Value)>> {
    let rows = notifications::table
        .filter(notifications::diner_id.eq(diner))
        .filter(notifications::id.gt(after.map_or(0, |key| key.id)))
        .filter(is_shown())
        .order(notifications::id)
        .limit(ROWS_AT_ONCE)
        .select(StoredNotification::as_select())
        .load(db.sql)?;
    let to_item = |notification: Notification| {
        let json = json!({"event": notification.news, "is_read": notification.is_read, "at": notification.at.timestamp()});
        (Key::of_id(notification.id), json)
    };
    Ok(parse_all(db.sql, diner, rows)?
        .into_iter()
        .map(to_item)
        .collect())
}

/// Both those that the diner received and those that they caused.
pub fn erase_some(tx: &mut Tx, diner: DinerId) -> Result<bool> {
    let some = notifications::table.select(notifications::id).limit(1000);
    let mut ids: Vec<i64> = some
        .filter(notifications::diner_id.eq(diner))
        .load(tx.sql)?;
    ids.extend(
        some.filter(notifications::actor_id.eq(diner))
            .load::<i64>(tx.sql)?,
    );
    Ok(
        diesel::delete(notifications::table.filter(among(notifications::id, &ids)))
            .execute(tx.sql)?
            > 0,
    )
}

pub fn erase_mark(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(notification_marks::table.find(diner)).execute(tx.sql)?;
    Ok(())
}
