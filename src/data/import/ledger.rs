//! What an import remembers of earlier rows. It is kept on disk, so that memory stays flat.

use std::hash::{BuildHasher, Hash, RandomState};

use anyhow::Result;
use diesel::prelude::*;

use super::staging;

diesel::table! {
    ledger (subject) {
        subject -> BigInt,
        said -> BigInt,
    }
}

pub struct Ledger {
    sql: SqliteConnection,
    hasher: RandomState,
}

#[derive(PartialEq)]
pub enum Mention {
    First,
    Agrees,
    Differs,
}

impl Ledger {
    pub fn new() -> Result<Self> {
        Ok(Self {
            sql: staging::scratch_database(
                "CREATE TABLE ledger (subject INTEGER PRIMARY KEY, said)",
            )?,
            hasher: RandomState::new(),
        })
    }

    /// Compares this with the first thing that was said about the subject.
    pub fn mention(&mut self, subject: impl Hash, said: impl Hash) -> Result<Mention> {
        let (subject, said) = (self.digest(subject), self.digest(said));
        Ok(match self.get(subject)? {
            Some(first) if first == said => Mention::Agrees,
            Some(_) => Mention::Differs,
            None => self.set(subject, said).map(|()| Mention::First)?,
        })
    }

    pub fn knows(&mut self, subject: impl Hash) -> Result<bool> {
        Ok(self.get(self.digest(subject))?.is_some())
    }

    /// How many times it has been counted, this time included.
    pub fn count(&mut self, subject: impl Hash) -> Result<i64> {
        let subject = self.digest(subject);
        let count = self.get(subject)?.unwrap_or(0) + 1;
        self.set(subject, count)?;
        Ok(count)
    }

    fn digest(&self, value: impl Hash) -> i64 {
        self.hasher.hash_one(value).cast_signed()
    }

    fn get(&mut self, subject: i64) -> QueryResult<Option<i64>> {
        ledger::table
            .find(subject)
            .select(ledger::said)
            .first(&mut self.sql)
            .optional()
    }

    fn set(&mut self, subject: i64, said: i64) -> QueryResult<()> {
        let row = (ledger::subject.eq(subject), ledger::said.eq(said));
        diesel::replace_into(ledger::table)
            .values(row)
            .execute(&mut self.sql)
            .map(drop)
    }
}
