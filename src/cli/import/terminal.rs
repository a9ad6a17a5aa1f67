//! What an import prints.

use anyhow::{Error, Result, anyhow, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use crate::base::i18n::{Message, message};
use crate::data::import::report::{Listener, Report};

struct Terminal(ProgressBar);

impl Listener for Terminal {
    fn progress(&mut self, task: &Message, done: u64, total: u64) -> Result<()> {
        if done < self.0.position() {
            self.0.reset();
        }
        self.0.set_message(task.to_string());
        self.0.set_length(total);
        self.0.set_position(done);
        Ok(())
    }

    fn note(&mut self, line: u64, what: Message) {
        self.0.suspend(|| println!("line {line}: {what}"));
    }
}

pub fn run(
    is_dry_run: bool,
    most_errors: usize,
    import: impl FnOnce(&mut Report) -> Result<()>,
) -> Result<()> {
    let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent}% {eta}")?;
    let bar = ProgressBar::no_length().with_style(style);
    let mut terminal = Terminal(bar.clone());
    let mut report = Report::new(is_dry_run, most_errors, &mut terminal);
    let outcome = import(&mut report);
    bar.finish_and_clear();

    let unlisted = report.refused - report.refusals.len() as u64;
    for (line, why) in report.refusals {
        eprintln!("line {line}: {:#}", with_advice(why));
    }
    if unlisted > 0 {
        eprintln!("... and {unlisted} more; --most-errors lists them");
    }
    outcome.map_err(with_advice)?;
    if is_dry_run {
        println!("A dry run: nothing was written. A real one would give:");
    }
    for (what, count) in &report.counts {
        println!("{}: {count}", message(what));
    }
    if report.counts.contains_key("tally-public") {
        println!(
            "Warning: without --invited, these people's names and handles are shown to visitors \
             before any of them has agreed."
        );
    }
    ensure!(report.refused == 0, "bad rows left out: {}", report.refused);
    Ok(())
}

/// Adds the flag that mends a problem whose own words also serve the browser.
pub fn with_advice(error: Error) -> Error {
    let advice = match error.downcast_ref().map(Message::key) {
        Some("import-encoding") => {
            "Name its encoding with --encoding, such as GBK or windows-1252."
        }
        Some("import-date-order") => "Say which with --date-order.",
        Some("import-sql-dump") => "docs/migrating.md has the queries.",
        _ => return error,
    };
    anyhow!("{error} {advice}")
}
