//! Adding jobs, asking about those that wait, and taking them away.

use std::borrow::Borrow;

use diesel::prelude::*;

use super::Job;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::store::sql::conditions::{ColumnName, Condition, among};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::jobs;
use crate::store::sql::visibility::{Status, has_status};
use crate::store::{Sql, Tx};

pub fn enqueue(tx: &mut Tx, job: &impl Job) -> Result<()> {
    enqueue_at(tx, job, tx.now)
}

pub fn enqueue_at<J: Job>(tx: &mut Tx, job: &J, due_at: Moment) -> Result<()> {
    enqueue_all::<J>(tx, [job], due_at)
}

/// In one statement.
pub fn enqueue_all<J: Job>(
    tx: &mut Tx,
    all: impl IntoIterator<Item = impl Borrow<J>>,
    due_at: Moment,
) -> Result<()> {
    let stored = all.into_iter().map(|job| StoredJob::of(job.borrow()));
    enqueue_stored(tx, &stored.collect::<Result<Vec<_>>>()?, due_at)
}

/// A job of any kind, as its row has it.
#[derive(Queryable, Insertable)]
#[diesel(table_name = jobs, treat_none_as_default_value = false)]
pub struct StoredJob {
    pub kind: String,
    pub payload: String,
    pub diner_id: Option<DinerId>,
}

impl StoredJob {
    pub fn of<J: Job>(job: &J) -> Result<Self> {
        Ok(Self {
            kind: J::KIND.to_owned(),
            payload: serde_json::to_string(job)?,
            diner_id: job.owner(),
        })
    }
}

pub fn enqueue_stored(tx: &mut Tx, all: &[StoredJob], due_at: Moment) -> Result<()> {
    if due_at <= tx.now {
        tx.wakes.extend(all.iter().map(|job| job.kind.clone()));
    }
    let row = |job| {
        let stamp = jobs::stamp.eq(rand::random::<i64>());
        (job, jobs::due_at.eq(due_at), stamp)
    };
    let rows: Vec<_> = all.iter().map(row).collect();
    store_rows!(tx.sql, diesel::insert_into(jobs::table), rows)?;
    Ok(())
}

/// The oldest job of this kind that has not ended.
pub fn waiting<J: Job>(sql: &mut Sql) -> Result<Option<J>> {
    let of_kind = jobs::table.filter(jobs::kind.eq(J::KIND)).order(jobs::id);
    let payload = of_kind
        .select(jobs::payload)
        .first::<String>(sql)
        .optional()?;
    Ok(payload
        .map(|json| serde_json::from_str(&json))
        .transpose()?)
}

pub fn count<J: Job>(sql: &mut Sql) -> QueryResult<i64> {
    jobs::table
        .filter(jobs::kind.eq(J::KIND))
        .count()
        .get_result(sql)
}

pub fn waiting_among(sql: &mut Sql, ids: &[i64]) -> QueryResult<Vec<i64>> {
    jobs::table
        .filter(among(jobs::id, ids))
        .select(jobs::id)
        .load(sql)
}

/// For a query on another table, whose `column` holds a job's id.
pub fn has_ended(column: impl Into<ColumnName>) -> Condition {
    let job = format!("SELECT 1 FROM jobs WHERE jobs.id = {}", column.into());
    Condition::new(format!("({job}) IS NULL"), Vec::new())
}

/// For a query on `diners`: no job of this kind is theirs.
pub fn has_none_waiting<J: Job>() -> Condition {
    let theirs = "SELECT 1 FROM jobs WHERE jobs.diner_id = diners.id";
    let text = format!("({theirs} AND kind = '{}' LIMIT 1) IS NULL", J::KIND);
    Condition::new(text, Vec::new())
}

pub fn cancel_for_owners<J: Job>(tx: &mut Tx, status: Status) -> Result<()> {
    let of_kind = jobs::table.filter(jobs::kind.eq(J::KIND));
    diesel::delete(of_kind.filter(has_status(jobs::diner_id, status))).execute(tx.sql)?;
    Ok(())
}

pub fn cancel_all<J: Job>(tx: &mut Tx) -> Result<()> {
    diesel::delete(jobs::table.filter(jobs::kind.eq(J::KIND))).execute(tx.sql)?;
    Ok(())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(jobs::table.filter(jobs::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}
