//! Runs an uploaded sheet through the importer, for a preview or for real.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::matching::Matching;
use super::sheets::Uploaded;
use crate::base::error::Result;
use crate::base::i18n::{Message, Translated, message};
use crate::base::sheets;
use crate::base::sheets::layout::Layout;
use crate::base::sheets::workbook::Tabs;
use crate::data::import::cells::Calendar;
use crate::data::import::member::{Member, Options};
use crate::data::import::report::{Listener, Report};
use crate::data::import::table::Table;
use crate::data::import::{diners, fields};
use crate::features::accounts::summary::Summaries;
use crate::store::Store;

const LINES_LISTED: usize = 200;
const MEMBERS_SHOWN: usize = 5;

/// Texts are in every language, since an import's are stored.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    pub invited: u64,
    pub suspended: u64,
    pub already_here: u64,
    #[serde(default)]
    pub corrected: u64,
    /// Members whose stamps are news.
    #[serde(default)]
    pub stamped: u64,
    #[serde(default)]
    pub left: u64,
    pub refused: u64,
    /// The first few rows that were skipped, by line.
    pub skipped: BTreeMap<u64, Translated>,
    /// The first few remarks on other rows, each with its line.
    #[serde(default)]
    pub remarks: Vec<(u64, Translated)>,
    #[serde(default)]
    pub has_more_remarks: bool,
    /// Only a preview has them.
    #[serde(skip)]
    pub questions: Vec<Question>,
    /// Why it could not go on.
    pub stop: Option<Translated>,
}

pub struct Question {
    pub line: u64,
    pub what: Message,
    /// The catalogue key of what a tick does.
    pub choice: &'static str,
}

pub struct Preview {
    pub tabs: Tabs,
    /// The places that the first members belong to.
    pub places: Summaries,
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

    pub fn changes_anything(&self) -> bool {
        self.imported() + self.corrected + self.stamped > 0 || !self.questions.is_empty()
    }
}

/// Refuses a file that no matching could make sense of.
pub fn check(uploaded: &Uploaded) -> Result<()> {
    open(uploaded, None, None)
        .map(drop)
        .map_err(|error| sheets::as_problem("file", error))
}

/// With no `matching`, it goes by the header of `tab`.
pub fn preview(
    store: &Store,
    uploaded: &Uploaded,
    tab: Option<usize>,
    matching: Option<Matching>,
    zone: &TimeZone,
) -> Result<Preview> {
    let (table, matching) =
        open(uploaded, tab, matching).map_err(|error| sheets::as_problem("file", error))?;
    let options = options(store, &table, &matching, zone)?;
    let members = table
        .records()?
        .map_while(Result::ok)
        .flat_map(|record| Member::parse(&record, &options));
    let first_members: Vec<_> = members.take(MEMBERS_SHOWN).collect();
    let homes = first_members
        .iter()
        .filter_map(|member| member.record().home_place_id);
    Ok(Preview {
        places: store.read_blocking(|db| Ok(Summaries::load(db.sql, homes)?))?,
        tabs: table.sheet.tabs.clone(),
        first_members,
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
    match open(uploaded, matching.tab, Some(matching)) {
        Ok((table, matching)) => run(
            store,
            &table,
            &options(store, &table, &matching, zone)?,
            Some(progress),
        ),
        // Another try would fare no better.
        Err(problem) => Ok(Outcome {
            stop: Some(in_words(problem)?),
            ..Outcome::default()
        }),
    }
}

fn open(
    uploaded: &Uploaded,
    tab: Option<usize>,
    matching: Option<Matching>,
) -> anyhow::Result<(Table, Matching)> {
    let sheet = uploaded.open(tab)?;
    let openings = sheet.openings(&fields::DINERS)?;
    let mut layout = match Layout::find(&openings, &fields::DINERS, &[]) {
        Some(layout) => layout,
        None => Layout::guess(&openings, &fields::DINERS)?,
    };
    let mut matching = matching.unwrap_or_else(|| Matching::guess(&layout));
    matching.tab = Some(sheet.tabs.chosen);
    matching.places.retain(|_, place| *place < layout.width);
    layout.rematch(&fields::DINERS, &matching.places, matching.has_no_header);
    Ok((Table { sheet, layout }, matching))
}

fn options(
    store: &Store,
    table: &Table,
    matching: &Matching,
    zone: &TimeZone,
) -> anyhow::Result<Options> {
    let calendar = Calendar {
        now: store.now(),
        zone: zone.clone(),
        order: matching.date_order,
    };
    Ok(Options {
        ticked: Some(matching.ticked.clone()),
        ..Options::new(store, table, true, calendar)?
    })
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
        remarks: Vec::new(),
        questions: Vec::new(),
        has_more: false,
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
        corrected: count("tally-corrected"),
        stamped: count("tally-stamped"),
        left: count("tally-left"),
        stop,
        ..Outcome::default()
    };
    for (line, why) in report.refusals {
        outcome.skipped.insert(line, in_words(why)?);
    }
    desk.remarks.sort_by_key(|(line, _)| *line);
    Ok(Outcome {
        remarks: desk.remarks,
        has_more_remarks: desk.has_more,
        questions: desk.questions,
        ..outcome
    })
}

/// Whatever has no words is a fault of ours.
fn in_words(error: anyhow::Error) -> Result<Translated> {
    Ok(error.downcast::<Message>()?.in_every_language())
}

struct Desk<'a> {
    progress: Option<Progress<'a>>,
    remarks: Vec<(u64, Translated)>,
    questions: Vec<Question>,
    has_more: bool,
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
        if what.key() == "import-derived" {
            return;
        }
        if self.remarks.len() < LINES_LISTED {
            self.remarks.push((line, what.in_every_language()));
        } else {
            self.has_more = true;
        }
    }

    fn ask(&mut self, line: u64, what: Message, choice: &'static str) {
        if self.progress.is_none() {
            self.questions.push(Question { line, what, choice });
        } else {
            self.note(line, what);
        }
    }
}
