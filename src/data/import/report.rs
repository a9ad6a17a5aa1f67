//! What an import found: its counts, and the rows that it left out.

use std::collections::BTreeMap;

use anyhow::{Error, Result};

use crate::base::i18n::Message;

/// Whoever is waiting for the import.
pub trait Listener {
    /// An error stops the import.
    fn progress(&mut self, task: &Message, done: u64, total: u64) -> Result<()>;
    /// About a row that is no error.
    fn note(&mut self, line: u64, what: Message);
    /// About a row that an admin may have treated otherwise, by ticking `choice`: a catalogue key.
    fn ask(&mut self, line: u64, what: Message, _choice: &'static str) {
        self.note(line, what);
    }
}

pub struct Report<'a> {
    pub is_dry_run: bool,
    /// By catalogue key.
    pub counts: BTreeMap<&'static str, u64>,
    /// The first few, by line.
    pub refusals: BTreeMap<u64, Error>,
    pub refused: u64,
    most_listed: usize,
    listener: &'a mut dyn Listener,
}

impl<'a> Report<'a> {
    pub fn new(is_dry_run: bool, most_listed: usize, listener: &'a mut dyn Listener) -> Self {
        Self {
            is_dry_run,
            counts: BTreeMap::from([("tally-imported", 0)]),
            refusals: BTreeMap::new(),
            refused: 0,
            most_listed,
            listener,
        }
    }

    pub fn progress(&mut self, task: &Message, done: u64, total: u64) -> Result<()> {
        self.listener.progress(task, done, total)
    }

    pub fn count(&mut self, what: &'static str, more: usize) {
        if more > 0 {
            *self.counts.entry(what).or_default() += more as u64;
        }
    }

    pub fn note(&mut self, line: u64, what: Message) {
        self.listener.note(line, what);
    }

    pub fn note_each(&mut self, line: u64, remarks: impl IntoIterator<Item = Message>) {
        for remark in remarks {
            self.note(line, remark);
        }
    }

    pub fn ask(&mut self, line: u64, what: Message, choice: &'static str) {
        self.listener.ask(line, what, choice);
    }

    pub fn refuse(&mut self, line: u64, why: impl Into<Error>) {
        self.refused += 1;
        self.refusals.insert(line, why.into());
        if self.refusals.len() > self.most_listed {
            self.refusals.pop_last();
        }
    }
}
