//! Works out from a file's first lines where its table starts, and how its rows are cut into cells.

use std::cmp::Reverse;

use anyhow::{Context, Result, bail, ensure};

use super::cells::quoted;

const DELIMITERS: [u8; 5] = *b",;\t| ";

/// The columns that an import knows. Each has its name, and then the others that it goes by.
pub struct Columns {
    pub names: &'static [&'static [&'static str]],
    /// How many of the first must be there.
    pub required: usize,
    /// Whether a file of just two columns may go without a header.
    pub may_be_bare: bool,
}

pub struct Layout {
    pub lines_above: usize,
    /// What was left aside, for the user to check.
    pub notes: Vec<String>,
    delimiter: u8,
    width: usize,
    /// Where each known column is.
    places: Vec<Option<usize>>,
    is_bare: bool,
    /// A name may start with `#`, so in that column the sign does not make a comment.
    starts_with_text: bool,
}

impl Layout {
    pub fn find(lines: &[String], columns: &Columns) -> Result<Self> {
        ensure!(
            lines.iter().any(|line| !line.trim().is_empty()),
            "it is empty"
        );
        let required = Vec::from_iter(
            columns.names[..columns.required]
                .iter()
                .map(|names| names[0]),
        )
        .join(" and ");
        match Self::under_header(lines, columns)? {
            None if columns.may_be_bare => Self::bare(lines, columns).with_context(|| {
                format!("no header line names {required}, and the rows are not of just two columns")
            }),
            found => found.with_context(|| format!("no header line names {required}")),
        }
    }

    pub fn reader(&self) -> csv::ReaderBuilder {
        reader(self.delimiter)
    }

    /// The cell of each known column, or `None` for a line that is no row.
    pub fn cut(&self, record: &csv::StringRecord) -> Result<Option<Vec<Option<String>>>> {
        let mut cells = cells(record, self.delimiter, self.is_bare);
        while cells.len() > self.width && cells.last() == Some(&"") {
            cells.pop();
        }
        let Some(first) = cells
            .first()
            .filter(|_| cells.iter().any(|cell| !cell.is_empty()))
        else {
            return Ok(None);
        };
        // "#N/A" in a row of the right width is a bad cell, and must be reported.
        let is_plainly_comment =
            !self.starts_with_text && (*first == "#" || first.starts_with("# "));
        if is_plainly_comment || cells.len() != self.width && is_remark(first) {
            return Ok(None);
        }
        ensure!(
            cells.len() == self.width,
            "it has {} cells, not {}",
            cells.len(),
            self.width
        );
        Ok(Some(
            self.places
                .iter()
                .map(|place| place.map(|at| cells[at].to_owned()))
                .collect(),
        ))
    }

    /// The header is the line that names the most columns, since a title may well name one.
    fn under_header(lines: &[String], columns: &Columns) -> Result<Option<Self>> {
        let readings =
            (0..lines.len()).flat_map(|number| DELIMITERS.map(|delimiter| (number, delimiter)));
        let headers = readings.filter_map(|(number, delimiter)| {
            let names = split(&lines[number], delimiter, false);
            let places = columns.places_in(&names);
            places[..columns.required]
                .iter()
                .all(Option::is_some)
                .then_some((number, delimiter, places, names))
        });
        let best = headers.min_by_key(|(.., places, names)| {
            (Reverse(places.iter().flatten().count()), names.len())
        });
        let Some((number, delimiter, places, names)) = best else {
            return Ok(None);
        };

        let others = (0..names.len())
            .filter(|place| !places.contains(&Some(*place)) && !names[*place].is_empty());
        let mut notes = Vec::new();
        for other in others.map(|place| &names[place]) {
            if places
                .iter()
                .flatten()
                .any(|place| plain(&names[*place]) == plain(other))
            {
                bail!("the header has two columns called {}", plain(other));
            }
            notes.push(format!("The column {} is ignored.", quoted(other)));
        }
        let is_text = |(known, place): (&&[&str], &Option<usize>)| {
            matches!(known[0], "name" | "bio") && *place == Some(0)
        };
        let starts_with_text = columns.names.iter().zip(&places).any(is_text);
        Ok(Some(Self {
            lines_above: number + 1,
            notes,
            delimiter,
            width: names.len(),
            places,
            is_bare: false,
            starts_with_text,
        }))
    }

    fn bare(lines: &[String], columns: &Columns) -> Option<Self> {
        let is_word = |cell: &String| {
            cell.chars()
                .all(|c| c.is_ascii_alphanumeric() || "_@.".contains(c))
        };
        let (mut notes, mut start) = (Vec::new(), None);
        let is_wordy = |line: &str| {
            is_half_a_row(line) || line.contains(char::is_alphanumeric) && !is_remark(line.trim())
        };
        for (number, line) in lines
            .iter()
            .enumerate()
            .filter(|(_, line)| is_wordy(line))
            .take(5)
        {
            let readings = DELIMITERS.map(|delimiter| (delimiter, split(line, delimiter, true)));
            // Half a header may name the columns the other way round.
            if readings.iter().any(|(_, cells)| {
                cells.len() == 2 && columns.places_in(cells).iter().any(Option::is_some)
            }) {
                return None;
            }
            if let Some((delimiter, _)) = readings
                .into_iter()
                .find(|(_, cells)| cells.len() == 2 && cells.iter().all(is_word))
            {
                let places = (0..columns.names.len())
                    .map(|column| (column < 2).then_some(column))
                    .collect();
                let lines_above = start.unwrap_or(number);
                return Some(Self {
                    lines_above,
                    notes,
                    delimiter,
                    width: 2,
                    places,
                    is_bare: true,
                    starts_with_text: false,
                });
            }
            if start.is_none() && line.contains(char::is_alphabetic) && !is_half_a_row(line) {
                notes.push(format!(
                    "Line {} is taken for a title: {}",
                    number + 1,
                    quoted(line)
                ));
            } else {
                start = start.or(Some(number));
            }
        }
        None
    }
}

impl Columns {
    fn places_in(&self, header: &[String]) -> Vec<Option<usize>> {
        let place = |known: &&str| header.iter().position(|name| plain(name) == plain(known));
        self.names
            .iter()
            .map(|names| names.iter().find_map(place))
            .collect()
    }
}

/// Two cells, of which one is an id: a bad row such as `#N/A,2`, and neither a title nor a comment.
fn is_half_a_row(line: &str) -> bool {
    let has_id =
        |cells: &[String]| cells.len() == 2 && cells.iter().any(|cell| cell.parse::<u64>().is_ok());
    !line.starts_with("# ")
        && b",;\t"
            .iter()
            .any(|delimiter| has_id(&split(line, *delimiter, false)))
}

fn plain(name: &str) -> String {
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// A comment, or the rules and the last line of a MySQL client's table.
fn is_remark(text: &str) -> bool {
    text.starts_with(['#', '%']) || text.starts_with("+-") || text.contains(" in set (")
}

fn split(line: &str, delimiter: u8, is_bare: bool) -> Vec<String> {
    let record = reader(delimiter)
        .from_reader(line.as_bytes())
        .into_records()
        .flatten()
        .next()
        .unwrap_or_default();
    cells(&record, delimiter, is_bare)
        .into_iter()
        .map(str::to_owned)
        .collect()
}

fn cells(record: &csv::StringRecord, delimiter: u8, is_bare: bool) -> Vec<&str> {
    if is_bare {
        // No id or handle has a space in it, and such files mix spaces with tabs.
        record.iter().flat_map(str::split_whitespace).collect()
    } else {
        record
            .iter()
            .filter(|cell| delimiter != b' ' || !cell.is_empty())
            .map(str::trim)
            .collect()
    }
}

fn reader(delimiter: u8) -> csv::ReaderBuilder {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .quoting(delimiter != b'|');
    builder
}
