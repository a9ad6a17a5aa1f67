//! Claiming the jobs that are due, running them, and trying again.

use diesel::prelude::*;

use super::{Attempt, Context, Job, Retries};
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::{Result, catch_panic};
use crate::store::sql::schema::jobs;
use crate::store::{Reader, Tx};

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

pub(super) fn put_off(tx: &mut Tx, id: i64, until: Moment) -> Result<()> {
    diesel::update(jobs::table.find(id))
        .set(jobs::due_at.eq(until))
        .execute(tx.sql)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use serde::{Deserialize, Serialize};

    use super::*;
    use crate::base::outbound::Outbound;
    use crate::services::jobs::enqueue;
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
