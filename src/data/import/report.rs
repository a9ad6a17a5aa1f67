//! What an import says: its progress, each bad row, and a summary.

use std::collections::BTreeMap;
use std::fmt::Display;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub struct Report {
    pub is_dry_run: bool,
    /// While set, bad rows are passed over: another reading of the file will list them.
    pub is_quiet: bool,
    bar: ProgressBar,
    counts: BTreeMap<&'static str, u64>,
    refused: u64,
}

impl Report {
    pub fn new(is_dry_run: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent}% {eta}")
            .expect("a valid template");
        let bar = ProgressBar::no_length()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Self {
            is_dry_run,
            is_quiet: false,
            bar,
            counts: BTreeMap::new(),
            refused: 0,
        }
    }

    pub fn begin(&self, task: &'static str, length: u64) {
        self.bar.set_message(task);
        self.bar.set_length(length);
        self.bar.reset();
    }

    pub fn reach(&self, position: u64) {
        self.bar.set_position(position);
    }

    pub fn count(&mut self, what: &'static str, more: usize) {
        *self.counts.entry(what).or_default() += more as u64;
    }

    pub fn note(&self, line: u64, what: impl Display) {
        self.bar.suspend(|| println!("line {line}: {what}"));
    }

    pub fn refuse(&mut self, line: u64, why: impl Display) {
        if !self.is_quiet {
            self.refused += 1;
            self.bar.suspend(|| eprintln!("line {line}: {why:#}"));
        }
    }

    pub fn finish(self) -> Result<()> {
        self.bar.finish_and_clear();
        if self.is_dry_run {
            println!("A dry run: nothing was written. A real one would give:");
        }
        for (what, count) in self.counts {
            println!("{what}: {count}");
        }
        ensure!(self.refused == 0, "bad rows left out: {}", self.refused);
        Ok(())
    }
}
