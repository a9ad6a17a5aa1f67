//! Runs an uploaded sheet through the importer, for a preview or for real.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::sheets::Uploaded;
use crate::base::error::{Error, Result};
use crate::base::i18n::{Message, Translated, message};
use crate::data::import::cells::{Calendar, DateOrder};
use crate::data::import::layout::Layout;
use crate::data::import::member::{Member, Options};
use crate::data::import::report::{Listener, Report};
use crate::data::import::table::Table;
use crate::data::import::{diners, fields};
use crate::store::Store;

/// Those that an admin may match, each with the catalogue key of its label.
pub const FIELDS: [(&str, &str); 9] = [
    ("name", "name"),
    ("first_name", "field-first-name"),
    ("last_name", "field-last-name"),
    ("email", "email"),
    ("handle", "field-handle"),
    ("joined_at", "field-joined"),
    ("is_valid", "field-valid"),
    ("bio", "field-bio"),
    ("id", "field-id"),
];
const LINES_LISTED: usize = 200;
const MEMBERS_SHOWN: usize = 5;

/// How the admin has said to read the sheet.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Matching {
    /// The column of each field.
    pub places: BTreeMap<String, usize>,
    pub date_order: Option<DateOrder>,
}

/// Texts are in every language, since an import's are stored.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub invited: u64,
    pub suspended: u64,
    pub already_here: u64,
    pub refused: u64,
    /// The first few rows that were skipped, by line.
    pub skipped: BTreeMap<u64, Translated>,
    /// Why it could not go on.
    pub stop: Option<Translated>,
}

pub struct Preview {
    pub header_line: u64,
    pub header: Vec<String>,
    pub matching: Matching,
    pub first_members: Vec<Member>,
    pub outcome: Outcome,
}

impl Outcome {
    pub fn imported(&self) -> u64 {
        self.invited + self.suspended
    }
}

/// Refuses a file that no matching could make sense of.
pub fn check(uploaded: &Uploaded) -> Result<()> {
    open(uploaded, None).map(drop).map_err(as_problem)
}

fn as_problem(error: anyhow::Error) -> Error {
    match error.downcast::<Message>() {
        Ok(problem) => Error::invalid("file", problem),
        Err(fault) => fault.into(),
    }
}

/// With no `matching`, it goes by the header.
pub fn preview(
    store: &Store,
    uploaded: &Uploaded,
    matching: Option<Matching>,
    zone: &TimeZone,
) -> Result<Preview> {
    let (table, matching) = open(uploaded, matching).map_err(as_problem)?;
    let options = options(store, &matching, zone);
    let members = table
        .records()?
        .map_while(Result::ok)
        .flat_map(|record| Member::parse(&record, &options));
    Ok(Preview {
        first_members: members.take(MEMBERS_SHOWN).collect(),
        outcome: run(store, &table, &options, None)?,
        header_line: table.layout.header_line,
        header: table.layout.header.clone(),
        matching,
    })
}

/// Is told the percentage that is done.
pub type Progress<'a> = &'a dyn Fn(u64) -> Result<()>;

pub fn import(
    store: &Store,
    uploaded: &Uploaded,
    matching: Matching,
    zone: &TimeZone,
    progress: Progress,
) -> Result<Outcome> {
    match open(uploaded, Some(matching)) {
        Ok((table, matching)) => run(
            store,
            &table,
            &options(store, &matching, zone),
            Some(progress),
        ),
        // Another try would fare no better.
        Err(problem) => Ok(Outcome {
            stop: Some(in_words(problem)?),
            ..Outcome::default()
        }),
    }
}

fn open(uploaded: &Uploaded, matching: Option<Matching>) -> anyhow::Result<(Table, Matching)> {
    let sheet = uploaded.open(None)?;
    let openings = sheet.openings()?;
    let mut layout = match Layout::find(&openings, &fields::DINERS, &[]) {
        Some(layout) => layout,
        None => Layout::guess(&openings, &fields::DINERS)?,
    };
    let mut matching = matching.unwrap_or_else(|| {
        // A list's own numbers would clash with the site's, and only a file of follows needs them.
        let guessed = layout.places.iter().filter(|(field, _)| **field != "id");
        Matching {
            places: guessed
                .map(|(field, place)| (field.to_string(), *place))
                .collect(),
            date_order: None,
        }
    });
    matching.places.retain(|_, place| *place < layout.width);
    let matched = FIELDS
        .iter()
        .filter_map(|(field, _)| Some((*field, *matching.places.get(*field)?)));
    layout.places = matched.collect();
    Ok((Table { sheet, layout }, matching))
}

fn options(store: &Store, matching: &Matching, zone: &TimeZone) -> Options {
    Options {
        is_invited: true,
        calendar: Calendar {
            now: store.now(),
            zone: zone.clone(),
            order: matching.date_order,
        },
    }
}

/// With nobody to tell of progress, it is a dry run.
fn run(
    store: &Store,
    table: &Table,
    options: &Options,
    progress: Option<Progress>,
) -> Result<Outcome> {
    if !table.layout.has_enough_of(&fields::DINERS) {
        return Ok(Outcome {
            stop: Some(message("match-something").in_every_language()),
            ..Outcome::default()
        });
    }
    let mut desk = Desk {
        progress,
        passed_over: BTreeMap::new(),
    };
    let mut report = Report::new(progress.is_none(), LINES_LISTED, &mut desk);
    let stop = diners::import(store, table, options, &mut report)
        .err()
        .map(in_words)
        .transpose()?;
    let count = |what| report.counts.get(what).copied().unwrap_or(0);
    let mut outcome = Outcome {
        invited: count("tally-invited"),
        suspended: count("tally-suspended"),
        already_here: count("tally-already-here"),
        refused: report.refused,
        skipped: BTreeMap::new(),
        stop,
    };
    for (line, why) in report.refusals {
        outcome.skipped.insert(line, in_words(why)?);
    }
    outcome.skipped.append(&mut desk.passed_over);
    Ok(outcome)
}

/// Whatever has no words is a fault of ours.
fn in_words(error: anyhow::Error) -> Result<Translated> {
    Ok(error.downcast::<Message>()?.in_every_language())
}

struct Desk<'a> {
    progress: Option<Progress<'a>>,
    passed_over: BTreeMap<u64, Translated>,
}

impl Listener for Desk<'_> {
    fn progress(&mut self, task: &Message, done: u64, total: u64) -> anyhow::Result<()> {
        let percent = if task.key() == "task-importing" {
            100 * done / total.max(done)
        } else {
            0
        };
        Ok(self.progress.map_or(Ok(()), |tell| tell(percent))?)
    }

    /// A derived handle is no news here: invited members choose their own.
    fn note(&mut self, line: u64, what: Message) {
        if what.key() != "import-derived" && self.passed_over.len() < LINES_LISTED {
            self.passed_over.insert(line, what.in_every_language());
        }
    }
}
