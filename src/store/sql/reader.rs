//! One request's view of the store, and the rule for when Redis is believed.

use diesel::connection::SimpleConnection;

use super::versions::{SummaryVersions, Versions};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::metrics::METRICS;
use crate::store::Sql;
use crate::store::index::change_log::{self, Position};
use crate::store::index::sets::{Answers, Questions, from_redis, from_sql};
use crate::store::index::{Index, Mark, Urgency};

pub struct Reader<'a> {
    pub sql: &'a mut Sql,
    pub now: Moment,
    /// `None` unless its request has read them already.
    pub summary_versions: Option<&'a SummaryVersions>,
    index: Option<&'a Index>,
    /// The log's head when this reader first asked: all that was acknowledged before its request.
    head: Option<Position>,
    has_snapshot: bool,
}

impl<'a> Reader<'a> {
    pub fn new(sql: &'a mut Sql, index: Option<&'a Index>, now: Moment) -> Self {
        Self {
            sql,
            now,
            index,
            summary_versions: None,
            head: None,
            has_snapshot: false,
        }
    }

    pub fn knowing(self, versions: Option<&'a Versions>) -> Self {
        Self {
            head: versions.map(|versions| versions.head),
            summary_versions: versions.map(|versions| &versions.summaries),
            ..self
        }
    }

    /// SQLite locks its file for each statement, unless they share a transaction.
    pub fn in_snapshot<T>(mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.sql.is_sqlite() {
            self.sql.batch_execute("BEGIN")?;
            self.has_snapshot = true;
        }
        let outcome = work(&mut self);
        self.leave_snapshot()?;
        outcome
    }

    fn leave_snapshot(&mut self) -> Result<()> {
        if std::mem::take(&mut self.has_snapshot) {
            self.sql.batch_execute("ROLLBACK")?;
        }
        Ok(())
    }

    /// Answers all the questions in one round trip to Redis if it is current, and otherwise from SQL.
    pub fn ask(&mut self, questions: &Questions) -> Result<Answers> {
        if questions.is_empty() {
            return Ok(Answers::default());
        }
        if let Some(answers) = self.ask_index(questions)? {
            return Ok(answers);
        }
        METRICS.sql_fallbacks.inc();
        Ok(from_sql::answer(self.sql, questions)?)
    }

    /// Whether a page would be answered from Redis right now.
    pub fn index_is_current(&mut self) -> Result<bool> {
        self.head()?;
        Ok(self.ask_index(&Questions::default())?.is_some())
    }

    fn ask_index(&mut self, questions: &Questions) -> Result<Option<Answers>> {
        let Some(index) = self.index.filter(|index| index.breaker.is_in_use()) else {
            return Ok(None);
        };
        let head = self.head()?;
        let mut attempt = || -> anyhow::Result<Option<Answers>> {
            // The second try follows a short catch-up.
            for _ in 0..2 {
                let (mark, answers) = from_redis::answer(index, questions)?;
                if mark.position() != Some(head) {
                    // Redis may hold a commit that is newer than the snapshot.
                    self.leave_snapshot()?;
                }
                let was_reached =
                    Mark::position(&mark).is_some_and(|position| position.seq >= head.seq);
                if !index.catch_up(self.sql, mark, head, Urgency::Request)? {
                    break;
                }
                if was_reached {
                    return Ok(Some(answers));
                }
            }
            Ok(None)
        };
        Ok(attempt().unwrap_or_else(|error| {
            index.breaker.fall_behind(error);
            None
        }))
    }

    fn head(&mut self) -> Result<Position> {
        match self.head {
            Some(head) => Ok(head),
            None => Ok(*self.head.insert(change_log::head(self.sql)?)),
        }
    }
}
