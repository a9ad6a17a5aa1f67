//! Finds the table in a text file, whatever separates its cells and whatever stands above it.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};

use super::report::Report;

const DELIMITERS: [u8; 5] = *b",;\t| ";
const LINES_SEARCHED: usize = 200;

/// The columns that an import knows. Each has its name, and then the others that it goes by.
pub struct Columns {
    pub names: &'static [&'static [&'static str]],
    /// How many of the first must be there.
    pub required: usize,
    /// Whether a file of just two columns may go without a header.
    pub may_be_bare: bool,
}

pub struct Table {
    text: File,
    layout: Layout,
    /// How many lines, and how many bytes, come before the first row.
    above: (u64, u64),
}

struct Layout {
    delimiter: u8,
    width: usize,
    /// Where each known column is.
    places: Vec<Option<usize>>,
    is_bare: bool,
    /// A name may start with `#`, so in that column the sign does not make a comment.
    starts_with_text: bool,
}

pub struct Row {
    pub line: u64,
    cells: Vec<Option<String>>,
}

impl Row {
    /// The cell in the known column of that number: `None` if the file has no such column.
    pub fn get(&self, column: usize) -> Option<&str> {
        self.cells[column].as_deref().map(|cell| if matches!(cell, "NULL" | "\\N") { "" } else { cell })
    }

    pub fn text(&self, column: usize) -> &str {
        self.get(column).unwrap_or_default()
    }
}

impl Table {
    pub fn find(mut text: File, columns: &Columns) -> Result<Self> {
        text.rewind()?;
        let lines: Vec<String> =
            BufReader::new(&text).lines().take(LINES_SEARCHED).collect::<Result<_, _>>()?;
        ensure!(lines.iter().any(|line| !line.trim().is_empty()), "it is empty");
        let (first_row, layout) = match header(&lines, columns)? {
            None if columns.may_be_bare => bare(&lines, columns),
            found => found,
        }
        .with_context(|| {
            let required =
                Vec::from_iter(columns.names[..columns.required].iter().map(|names| names[0])).join(" and ");
            let or = if columns.may_be_bare { ", and the rows are not of just two columns" } else { "" };
            format!("no header line names {required}{or}")
        })?;
        let bytes = lines[..first_row].iter().map(|line| line.len() as u64 + 1).sum();
        Ok(Self { text, layout, above: (first_row as u64, bytes) })
    }

    /// Reads from the top, a batch at a time. Rows of the wrong width go to the report.
    pub fn each_batch(
        &self,
        task: &'static str,
        report: &mut Report,
        mut visit: impl FnMut(Vec<Row>, &mut Report) -> Result<()>,
    ) -> Result<()> {
        const BATCH: usize = 1000;
        (&self.text).seek(SeekFrom::Start(self.above.1))?;
        let comment = (!self.layout.starts_with_text).then_some(b'#');
        let mut reader = csv_reader(self.layout.delimiter).comment(comment).from_reader(&self.text);
        let (mut record, mut batch) = (csv::StringRecord::new(), Vec::new());
        report.begin(task, self.text.metadata()?.len());
        while reader.read_record(&mut record)? {
            // The record's own position is that of any blank lines and comments before it.
            let breaks = record.as_slice().matches('\n').count() as u64;
            let line = self.above.0 + (reader.position().line() - breaks).max(2) - 1;
            match self.layout.row(line, &record) {
                Ok(row) => batch.extend(row),
                Err(problem) => report.refuse(line, problem),
            }
            if batch.len() == BATCH {
                visit(std::mem::take(&mut batch), report)?;
                report.reach(reader.position().byte());
            }
        }
        visit(batch, report)
    }
}

impl Layout {
    fn row(&self, line: u64, record: &csv::StringRecord) -> Result<Option<Row>> {
        let mut cells = cells(record, self.delimiter, self.is_bare);
        while cells.len() > self.width && cells.last() == Some(&"") {
            cells.pop();
        }
        if cells.iter().all(|cell| cell.is_empty()) || cells.len() != self.width && is_remark(cells[0]) {
            return Ok(None);
        }
        let hint = if record.as_slice().contains('\n') { "; is a quote left open?" } else { "" };
        ensure!(cells.len() == self.width, "it has {} cells, not {}{hint}", cells.len(), self.width);
        Ok(Some(Row {
            line,
            cells: self.places.iter().map(|place| place.map(|at| cells[at].to_owned())).collect(),
        }))
    }
}

/// The line that names the most columns, and the number of the line after it. A title may well name one.
fn header(lines: &[String], columns: &Columns) -> Result<Option<(usize, Layout)>> {
    let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let mut found = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        for delimiter in DELIMITERS {
            let names = Vec::from_iter(split(line, delimiter, false).iter().map(|cell| plain(cell)));
            let place = |known: &&[&str]| {
                known.iter().find_map(|known| names.iter().position(|name| *name == plain(known)))
            };
            let places = Vec::from_iter(columns.names.iter().map(place));
            if places[..columns.required].iter().all(Option::is_some) {
                found.push((number, delimiter, places, names));
            }
        }
    }
    let best = found
        .into_iter()
        .min_by_key(|(_, _, places, names)| (Reverse(places.iter().flatten().count()), names.len()));
    let Some((number, delimiter, places, names)) = best else { return Ok(None) };
    if let Some(&twice) = places.iter().flatten().find(|place| names[**place + 1..].contains(&names[**place]))
    {
        bail!("the header has two columns called {}", names[twice]);
    }
    let starts_with_text = columns
        .names
        .iter()
        .zip(&places)
        .any(|(known, place)| matches!(known[0], "name" | "bio") && *place == Some(0));
    Ok(Some((number + 1, Layout { delimiter, width: names.len(), places, is_bare: false, starts_with_text })))
}

/// The first row of a file with no header. Only a first line of words is taken for a title.
fn bare(lines: &[String], columns: &Columns) -> Option<(usize, Layout)> {
    let is_word = |cell: &String| cell.chars().all(|c| c.is_ascii_alphanumeric() || "_@.".contains(c));
    let pair = |(number, line): (usize, &String)| {
        let fits = |delimiter: &u8| matches!(&split(line, *delimiter, true)[..], [fan, star] if is_word(fan) && is_word(star));
        DELIMITERS.into_iter().find(fits).map(|delimiter| (number, delimiter))
    };
    let mut rows = lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.contains(char::is_alphanumeric) && !is_remark(line.trim()));
    let first = rows.next()?;
    let (number, delimiter) = match pair(first) {
        None if first.1.contains(char::is_alphabetic) => pair(rows.next()?)?,
        None => (first.0, pair(rows.next()?)?.1),
        Some(found) => found,
    };
    let places = (0..columns.names.len()).map(|column| (column < 2).then_some(column)).collect();
    Some((number, Layout { delimiter, width: 2, places, is_bare: true, starts_with_text: false }))
}

/// A comment, or the rules and the last line of a MySQL client's table.
fn is_remark(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("+-") || text.contains(" in set (")
}

fn split(line: &str, delimiter: u8, is_bare: bool) -> Vec<String> {
    let record = csv_reader(delimiter)
        .from_reader(line.as_bytes())
        .into_records()
        .flatten()
        .next()
        .unwrap_or_default();
    cells(&record, delimiter, is_bare).into_iter().map(str::to_owned).collect()
}

fn cells(record: &csv::StringRecord, delimiter: u8, is_bare: bool) -> Vec<&str> {
    if is_bare {
        // No id or handle has a space in it, and such files mix spaces with tabs.
        record.iter().flat_map(str::split_whitespace).collect()
    } else {
        record.iter().filter(|cell| delimiter != b' ' || !cell.is_empty()).map(str::trim).collect()
    }
}

fn csv_reader(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).quoting(delimiter != b'|');
    builder
}
