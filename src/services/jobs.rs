//! Work for later. A job is queued in the transaction that calls for it, and run by whichever server gets to it.

use std::borrow::Borrow;
use std::sync::Arc;
use std::time::Duration;

use diesel::prelude::*;
use jiff::SignedDuration;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::tables::Erase;
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::{Result, catch_panic};
use crate::base::ids::DinerId;
use crate::base::outbound::Outbound;
use crate::store::sql::conditions::{ColumnName, Condition, among};
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::jobs;
use crate::store::sql::visibility::{Status, has_status};
use crate::store::{Reader, Sql, Store, Tx};

/// Its JSON is stored, so a new field needs `#[serde(default)]`.
pub trait Job: Serialize + DeserializeOwned {
    /// Stored, and so never renamed.
    const KIND: &'static str;
    const RETRIES: Retries = Retries::FOR_EVER;
    /// How many of them a server runs at once.
    const THREADS: usize = 1;

    /// It may run more than once. What must happen only once goes in [`Attempt::finish_with`].
    fn run(self, attempt: &Attempt) -> Result<()>;

    /// The diner with whose account the job is erased.
    fn owner(&self) -> Option<DinerId> {
        None
    }

    /// If not, this server leaves such jobs for another, or for a later start.
    fn can_run(_: &Config) -> bool {
        true
    }
}

/// The wait after a failure doubles each time. A server that dies in a job counts as a failure.
#[derive(Clone, Copy)]
pub struct Retries {
    pub first_wait: SignedDuration,
    pub longest_wait: SignedDuration,
    pub most_attempts: i64,
    /// No other server takes the job while an attempt may still be running.
    pub longest_run: SignedDuration,
}

impl Retries {
    pub const FOR_EVER: Self = Self {
        first_wait: SignedDuration::from_secs(5),
        longest_wait: SignedDuration::from_mins(10),
        most_attempts: i64::MAX,
        longest_run: SignedDuration::ZERO,
    };

    fn wait_after(self, attempts: i64) -> SignedDuration {
        let doublings = (attempts - 1).clamp(0, 30);
        self.first_wait
            .saturating_mul(1 << doublings)
            .min(self.longest_wait)
    }
}

/// Work that recurs by the clock, and so needs no row. Every server does it.
pub struct Chore {
    pub name: &'static str,
    pub every: Duration,
    pub run: fn(&Store) -> Result<()>,
}

/// What a server gives its jobs.
#[derive(Clone)]
pub struct Context {
    pub store: Store,
    pub config: Arc<Config>,
    /// Every feature's, for the job that sweeps up after a deleted account.
    pub erasures: Vec<Erase>,
    pub outbound: Outbound,
}

/// One run of one job.
pub struct Attempt<'a> {
    pub context: &'a Context,
    pub id: i64,
    pub is_first: bool,
    stamp: i64,
}

impl Attempt<'_> {
    /// The same for every attempt at this job, and for no other job, even after a restore.
    pub fn job_name(&self) -> String {
        format!("{}.{:x}", self.id, self.stamp)
    }

    /// For a job that outlasts its first wait: does `work`, and keeps other servers off the job for `span` more.
    pub fn carry_on<T: Send + 'static>(
        &self,
        span: SignedDuration,
        work: impl Fn(&mut Tx) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let id = self.id;
        self.context.store.write_batch(move |tx| {
            put_off(tx, id, tx.now + span)?;
            work(tx)
        })
    }

    /// Ends the job and does `work` in one transaction, unless another attempt has ended it.
    pub fn finish_with(&self, work: impl Fn(&mut Tx) -> Result<()> + Send + 'static) -> Result<()> {
        let id = self.id;
        self.context.store.write_batch(move |tx| {
            let was_waiting = diesel::delete(jobs::table.find(id)).execute(tx.sql)? > 0;
            if was_waiting { work(tx) } else { Ok(()) }
        })
    }
}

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
    each_dialect!(tx.sql, |sql| diesel::insert_into(jobs::table)
        .values(rows)
        .execute(sql))?;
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

/// A [`Job`] type, as a value that a feature can list.
pub struct JobKind {
    pub name: &'static str,
    pub threads: usize,
    pub can_run: fn(&Config) -> bool,
    retries: Retries,
    run: fn(&str, &Attempt) -> Result<()>,
}

impl JobKind {
    pub const fn of<J: Job>() -> Self {
        Self {
            name: J::KIND,
            threads: J::THREADS,
            can_run: J::can_run,
            retries: J::RETRIES,
            run: |payload, attempt| serde_json::from_str::<J>(payload)?.run(attempt),
        }
    }

    /// Runs jobs of this kind until none is due. One that fails is logged, and holds up no other.
    pub fn run_what_is_due(&self, context: &Context) -> Result<()> {
        while let Some(id) = context.store.read_blocking(|db| self.next_due(db))? {
            let retries = self.retries;
            let started = context.store.now();
            let Some(claimed) = context
                .store
                .write_blocking(move |tx| claim(tx, id, retries))?
            else {
                continue;
            };
            let attempt = Attempt {
                context,
                id,
                is_first: claimed.attempts == 1,
                stamp: claimed.stamp,
            };
            match catch_panic(|| (self.run)(&claimed.payload, &attempt)) {
                Ok(()) => attempt.finish_with(|_| Ok(()))?,
                Err(error) if claimed.attempts >= retries.most_attempts => {
                    tracing::error!("job {id} ({}) failed for the last time: {error}", self.name);
                    attempt.finish_with(|_| Ok(()))?;
                }
                Err(error) => {
                    let retry_at = started + retries.wait_after(claimed.attempts);
                    context
                        .store
                        .write_blocking(move |tx| put_off(tx, id, retry_at))?;
                    tracing::error!(
                        "job {id} ({}) failed, and will be tried again: {error}",
                        self.name
                    )
                }
            }
        }
        Ok(())
    }

    fn next_due(&self, db: &mut Reader) -> Result<Option<i64>> {
        let due = jobs::table
            .filter(jobs::kind.eq(self.name))
            .filter(jobs::due_at.le(db.now));
        Ok(due
            .order((jobs::due_at, jobs::id))
            .select(jobs::id)
            .first(db.sql)
            .optional()?)
    }
}

#[derive(Queryable)]
struct Claimed {
    payload: String,
    attempts: i64,
    stamp: i64,
}

/// Sets the time of the next attempt before this one starts, so that no other server takes the job meanwhile.
fn claim(tx: &mut Tx, id: i64, retries: Retries) -> Result<Option<Claimed>> {
    let due = jobs::table.find(id).filter(jobs::due_at.le(tx.now));
    let found = due
        .select((jobs::payload, jobs::attempts, jobs::stamp))
        .first::<Claimed>(tx.sql)
        .optional()?;
    let Some(mut claimed) = found else {
        return Ok(None);
    };
    claimed.attempts += 1;
    let retry_at = tx.now
        + retries
            .wait_after(claimed.attempts)
            .max(retries.longest_run);
    let columns = (
        jobs::attempts.eq(claimed.attempts),
        jobs::due_at.eq(retry_at),
    );
    diesel::update(jobs::table.find(id))
        .set(columns)
        .execute(tx.sql)?;
    Ok(Some(claimed))
}

fn put_off(tx: &mut Tx, id: i64, until: Moment) -> Result<()> {
    diesel::update(jobs::table.find(id))
        .set(jobs::due_at.eq(until))
        .execute(tx.sql)?;
    Ok(())
}

pub(super) fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(jobs::table.filter(jobs::diner_id.eq(diner))).execute(tx.sql)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;
    use crate::services::site_settings;
    use crate::store::testing::TestDatabase;

    #[derive(Serialize, Deserialize)]
    enum Trial {
        Fail,
        Panic,
        Succeed,
    }

    impl Job for Trial {
        const KIND: &'static str = "trial";
        const RETRIES: Retries = Retries {
            most_attempts: 3,
            ..Retries::FOR_EVER
        };

        fn run(self, attempt: &Attempt) -> Result<()> {
            match self {
                Self::Fail => Err(anyhow::anyhow!("not today").into()),
                Self::Panic => panic!("a bug"),
                Self::Succeed => {
                    attempt.finish_with(|tx| Ok(site_settings::set(tx, "trial", "done")?))
                }
            }
        }
    }

    #[test]
    fn a_job_that_fails_or_panics_holds_up_no_other_and_waits_longer_each_time() {
        let mut test = TestDatabase::new();
        let clock = test.config.data_dir.join("clock");
        test.config.test_clock = Some(clock.clone());
        let store = test.store();
        let context = Context {
            store: store.clone(),
            config: Arc::new(test.config.clone()),
            erasures: Vec::new(),
            outbound: Outbound::new(&[]),
        };
        for job in [Trial::Fail, Trial::Panic, Trial::Succeed] {
            store.write_blocking(move |tx| enqueue(tx, &job)).unwrap();
        }
        let attempts_at = |hours: i64| {
            std::fs::write(&clock, (hours * 3600).to_string()).unwrap();
            JobKind::of::<Trial>().run_what_is_due(&context).unwrap();
            store
                .read_blocking(|db| Ok(jobs::table.select(jobs::attempts).load::<i64>(db.sql)?))
                .unwrap()
        };

        assert_eq!(attempts_at(0), [1, 1]);
        assert!(
            store
                .read_blocking(|db| Ok(site_settings::get(db.sql, "trial")?))
                .unwrap()
                .is_some()
        );
        assert_eq!(attempts_at(-1), [1, 1]);
        assert_eq!(attempts_at(1), [2, 2]);
        assert!(attempts_at(2).is_empty());
        let waits = [1, 2, 3, 99].map(|attempts| Retries::FOR_EVER.wait_after(attempts).as_secs());
        assert_eq!(waits, [5, 10, 20, 600]);
    }
}
