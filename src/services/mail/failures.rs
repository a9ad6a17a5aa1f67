//! Letters that have not gone out, for admins to see.

use diesel::prelude::*;
use jiff::SignedDuration;

use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::paging::{Cursor, Key, Page};
use crate::store::sql::conditions::seek;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::mail_failures;
use crate::store::{Sql, Tx};

const LIFETIME: SignedDuration = days(30);

#[derive(Queryable, Selectable, Insertable)]
#[diesel(table_name = mail_failures)]
pub struct Failure {
    pub job_id: i64,
    pub diner_id: DinerId,
    pub subject: String,
    pub reason: String,
    pub failed_at: Moment,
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
    let all = mail_failures::table.select(Failure::as_select());
    let rows = seek!(sql, all, cursor, mail_failures::job_id)?;
    Ok(Page::new(cursor, rows, |failure: &Failure| {
        Key::of_id(failure.job_id)
    }))
}

pub fn count_since(sql: &mut Sql, since: Moment) -> QueryResult<i64> {
    mail_failures::table
        .filter(mail_failures::failed_at.gt(since))
        .count()
        .get_result(sql)
}

pub(super) fn prune(tx: &mut Tx) -> Result<usize> {
    Ok(
        diesel::delete(mail_failures::table.filter(mail_failures::failed_at.lt(tx.now - LIFETIME)))
            .execute(tx.sql)?,
    )
}

pub(super) fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(mail_failures::table.filter(mail_failures::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}
