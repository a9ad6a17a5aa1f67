//! Letters that have not gone out, for admins to see and to send again.

use std::ops::RangeInclusive;

use diesel::prelude::*;
use jiff::SignedDuration;

use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::services::jobs::{self, StoredJob};
use crate::store::sql::conditions::{among, seek};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::mail_failures;
use crate::store::{Sql, Tx};

const LIFETIME: SignedDuration = days(30);
const RESENT_AT_ONCE: i64 = 1000;

#[derive(Queryable, Insertable)]
#[diesel(table_name = mail_failures, treat_none_as_default_value = false)]
pub struct Failure {
    pub job_id: i64,
    pub diner_id: DinerId,
    pub subject: String,
    pub reason: String,
    pub failed_at: Moment,
    /// Of the job that would send it again. Format 2 kept none.
    pub(super) job_kind: Option<String>,
    pub(super) job_payload: Option<String>,
}

impl Failure {
    pub fn can_be_resent(&self) -> bool {
        self.job_kind.is_some()
    }
}

pub(super) fn note(tx: &mut Tx, failure: &Failure) -> Result<()> {
    each_dialect!(tx.sql, |sql| diesel::replace_into(mail_failures::table)
        .values(failure)
        .execute(sql))?;
    Ok(())
}

pub(super) fn forget(tx: &mut Tx, job: i64) -> Result<()> {
    diesel::delete(mail_failures::table.find(job)).execute(tx.sql)?;
    Ok(())
}

pub fn page(sql: &mut Sql, cursor: Cursor) -> QueryResult<Page<Failure>> {
    let rows = seek!(sql, mail_failures::table, cursor, mail_failures::job_id)?;
    Ok(Page::new(cursor, rows, |failure: &Failure| {
        Key::of_id(failure.job_id)
    }))
}

/// Queues the letters of these jobs again, if they were given up. Gives how many: at most a thousand, the oldest first.
pub fn resend(tx: &mut Tx, job_ids: RangeInclusive<i64>) -> Result<usize> {
    let failures: Vec<Failure> = mail_failures::table
        .filter(mail_failures::job_id.between(*job_ids.start(), *job_ids.end()))
        .filter(mail_failures::job_kind.is_not_null())
        .filter(jobs::has_ended(mail_failures::job_id))
        .order(mail_failures::job_id)
        .limit(RESENT_AT_ONCE)
        .load(tx.sql)?;
    let ids: Vec<i64> = failures.iter().map(|failure| failure.job_id).collect();
    diesel::delete(mail_failures::table.filter(among(mail_failures::job_id, &ids)))
        .execute(tx.sql)?;
    let to_job = |failure: Failure| {
        Some(StoredJob {
            kind: failure.job_kind?,
            payload: failure.job_payload?,
            diner_id: Some(failure.diner_id),
        })
    };
    let again: Vec<StoredJob> = failures.into_iter().filter_map(to_job).collect();
    jobs::enqueue_stored(tx, &again, tx.now)?;
    Ok(again.len())
}

pub fn count_since(sql: &mut Sql, since: Moment) -> QueryResult<i64> {
    mail_failures::table
        .filter(mail_failures::failed_at.gt(since))
        .count()
        .get_result(sql)
}

pub fn prune(tx: &mut Tx) -> Result<usize> {
    Ok(
        diesel::delete(mail_failures::table.filter(mail_failures::failed_at.lt(tx.now - LIFETIME)))
            .execute(tx.sql)?,
    )
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(mail_failures::table.filter(mail_failures::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}
