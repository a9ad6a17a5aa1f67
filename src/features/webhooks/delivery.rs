//! A row of `webhook_deliveries`: one event, on its way to one webhook.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::log;
use super::webhook::Webhook;
use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::paging::{Cursor, Key, Page};
use crate::services::jobs::Retries;
use crate::store::sql::conditions::{Condition, compare, seek};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::{webhook_deliveries as deliveries, webhooks};
use crate::store::{Sql, Tx};

const RETRIES: Retries = Retries {
    longest_wait: SignedDuration::from_hours(1),
    ..Retries::FOR_EVER
};
const RETRIED_FOR: SignedDuration = days(3);
/// The three days may have passed while the site itself was down.
const FEWEST_ATTEMPTS: i64 = 5;
/// As the time at which a delivery is due, these put an admin's press first, and any first attempt before every retry.
const AT_ONCE: Moment = Moment(0);
const BEFORE_RETRIES: Moment = Moment(1);
const QUEUED_AT_ONCE: usize = 100;
const MAX_OUTCOME: usize = 200;

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = deliveries)]
pub struct Delivery {
    pub id: i64,
    /// `None` for a test.
    pub event_id: Option<i64>,
    pub queued_at: Moment,
    /// `None` once it is delivered or given up.
    pub due_at: Option<Moment>,
    pub is_delivered: bool,
    pub attempts: i64,
    pub tried_at: Option<Moment>,
    /// The last attempt's status, or why it got none.
    pub outcome: String,
}

impl Delivery {
    /// The catalogue key of the word for where it stands.
    pub fn state_key(&self) -> &'static str {
        match self.due_at {
            Some(_) => "delivery-waits",
            None if self.is_delivered => "delivery-done",
            None => "delivery-given-up",
        }
    }

    /// When to try again, if the attempt that has just ended failed. A test is tried once.
    fn next_try(&self, now: Moment) -> Option<Moment> {
        let attempts = self.attempts + 1;
        if is_hopeless(attempts, self.queued_at, now) || self.event_id.is_none() {
            return None;
        }
        Some(now + RETRIES.wait_after(attempts))
    }

    pub(super) fn note_attempt(
        &self,
        tx: &mut Tx,
        is_delivered: bool,
        outcome: &str,
    ) -> QueryResult<()> {
        let due_at = if is_delivered {
            None
        } else {
            self.next_try(tx.now)
        };
        let outcome: String = outcome.chars().take(MAX_OUTCOME).collect();
        diesel::update(deliveries::table.find(self.id))
            .set((
                deliveries::due_at.eq(due_at),
                deliveries::is_delivered.eq(is_delivered),
                deliveries::attempts.eq(self.attempts + 1),
                deliveries::tried_at.eq(tx.now),
                deliveries::outcome.eq(outcome),
            ))
            .execute(tx.sql)?;
        Ok(())
    }
}

/// Of one delivery, or of a whole webhook.
pub(super) fn is_hopeless(failures: i64, since: Moment, now: Moment) -> bool {
    failures >= FEWEST_ATTEMPTS && since + RETRIED_FOR <= now
}

/// Gives the next events that it wants a delivery each, and says whether there were any events.
pub(super) fn queue_next_events(tx: &mut Tx, webhook: &Webhook) -> QueryResult<bool> {
    let events = log::after(tx.sql, webhook.queued_through, QUEUED_AT_ONCE)?;
    let Some(last) = events.last() else {
        return Ok(false);
    };
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::queued_through.eq(last.id))
        .execute(tx.sql)?;
    let wanted = events
        .iter()
        .filter(|event| webhook.kinds.wants(event.what.kind));
    queue(
        tx,
        webhook,
        wanted.map(|event| Some(event.id)),
        BEFORE_RETRIES,
    )?;
    Ok(true)
}

pub(super) fn queue_test(tx: &mut Tx, webhook: &Webhook) -> QueryResult<()> {
    queue(tx, webhook, [None], AT_ONCE)
}

fn queue(
    tx: &mut Tx,
    webhook: &Webhook,
    events: impl IntoIterator<Item = Option<i64>>,
    due_at: Moment,
) -> QueryResult<()> {
    let row = |event| {
        (
            deliveries::webhook_id.eq(webhook.id),
            deliveries::event_id.eq(event),
            deliveries::queued_at.eq(tx.now),
            deliveries::due_at.eq(due_at),
        )
    };
    let rows: Vec<_> = events.into_iter().map(row).collect();
    store_rows!(tx.sql, diesel::insert_into(deliveries::table), rows)?;
    Ok(())
}

pub(super) fn due(
    sql: &mut Sql,
    webhook: i64,
    now: Moment,
    limit: i64,
) -> QueryResult<Vec<Delivery>> {
    deliveries::table
        .filter(deliveries::webhook_id.eq(webhook))
        .filter(deliveries::due_at.le(now))
        .order((deliveries::due_at, deliveries::is_delivered, deliveries::id))
        .limit(limit)
        .select(Delivery::as_select())
        .load(sql)
}

pub(super) fn is_any_waiting(sql: &mut Sql, webhook: i64) -> QueryResult<bool> {
    Ok(!due(sql, webhook, Moment(i64::MAX), 1)?.is_empty())
}

/// It gets three days afresh. Says whether there is such a delivery.
pub(super) fn start_again(tx: &mut Tx, webhook: &Webhook, id: i64) -> QueryResult<bool> {
    Ok(restart(tx, webhook, compare(deliveries::id, "=", id), AT_ONCE)? > 0)
}

/// Those of real events that wait, or were given up.
pub(super) fn start_undelivered_again(tx: &mut Tx, webhook: &Webhook) -> QueryResult<()> {
    let undelivered =
        compare(deliveries::is_delivered, "=", 0).and_also(compare(deliveries::event_id, ">", 0));
    restart(tx, webhook, undelivered, BEFORE_RETRIES).map(drop)
}

fn restart(tx: &mut Tx, webhook: &Webhook, which: Condition, due_at: Moment) -> QueryResult<usize> {
    let rows = deliveries::table.filter(deliveries::webhook_id.eq(webhook.id));
    diesel::update(rows.filter(which))
        .set((
            deliveries::queued_at.eq(tx.now),
            deliveries::due_at.eq(due_at),
            deliveries::is_delivered.eq(false),
            deliveries::attempts.eq(0),
        ))
        .execute(tx.sql)
}

/// The newest first.
pub fn page(sql: &mut Sql, webhook: i64, cursor: Cursor) -> QueryResult<Page<Delivery>> {
    let its_own = deliveries::table.filter(deliveries::webhook_id.eq(webhook));
    let rows = seek!(
        sql,
        its_own.select(Delivery::as_select()),
        cursor,
        deliveries::id
    )?;
    Ok(Page::new(cursor, rows, |delivery: &Delivery| {
        Key::of_id(delivery.id)
    }))
}

/// Any other delivery goes with its event.
pub(super) fn prune_tests(tx: &mut Tx) -> Result<usize> {
    let old = deliveries::table
        .filter(deliveries::event_id.is_null())
        .filter(deliveries::queued_at.lt(tx.now - log::LIFETIME));
    Ok(diesel::delete(old).execute(tx.sql)?)
}
