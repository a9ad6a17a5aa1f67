//! A guest list as the organiser's spreadsheet has it.

use std::collections::{BTreeSet, HashMap};

use anyhow::{Result, ensure};

use super::columns::Columns;
use super::row::GuestRow;
use crate::base::i18n::message;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::rows::guest_list::Guest;

const MOST_GUESTS: usize = 100_000;
/// Of the skipped rows.
const MOST_LISTED: usize = 20;

#[derive(Default)]
pub struct GuestSheet {
    pub guests: Vec<Guest>,
    /// Rows with an earlier one's name and table. They stay, since they may be two people.
    pub repeats: Vec<Repeat>,
    pub skipped: usize,
    pub first_skipped: Vec<Skipped>,
}

pub struct Skipped {
    pub line: u64,
    /// The catalogue key of the reason.
    pub why: &'static str,
}

pub struct Repeat {
    pub number: Number,
    pub name: String,
    pub line: u64,
    pub earlier_line: u64,
}

impl GuestSheet {
    /// Stops at the first bad row, and names it.
    pub fn read(columns: &Columns) -> Result<Self> {
        ensure!(columns.has_names(), message("problem-guests-header"));
        let mut sheet = Self::read_rows(columns, true)?;
        // A list of nothing but tables is a draw among the tables.
        if sheet.guests.is_empty() {
            sheet = Self::read_rows(columns, false)?;
        }
        ensure!(!sheet.guests.is_empty(), message("problem-guests-none"));
        Ok(sheet)
    }

    fn read_rows(columns: &Columns, has_table_headings: bool) -> Result<Self> {
        let (layout, mut sheet, mut table) = (&columns.layout, Self::default(), String::new());
        let mut first_lines = HashMap::new();
        for row in columns.rows()? {
            let row = GuestRow { row: row?, layout };
            let line = row.row.line;
            if line == layout.header_line {
                continue;
            }
            if line < layout.header_line {
                sheet.skip(line, "skipped-title");
            } else if has_table_headings && let Some(heading) = row.table_heading() {
                heading.clone_into(&mut table);
                sheet.skip(line, "skipped-table");
            } else if let Some(why) = row.why_nobody()? {
                sheet.skip(line, why);
            } else {
                ensure!(
                    sheet.guests.len() < MOST_GUESTS,
                    message("problem-guests-too-many").number(MOST_GUESTS)
                );
                let guest = row.guest(Number(sheet.guests.len() as i64 + 1), &table)?;
                let earlier_line = *first_lines
                    .entry((guest.name.clone(), guest.table.clone()))
                    .or_insert(line);
                if earlier_line != line {
                    sheet.repeats.push(Repeat {
                        number: guest.number,
                        name: guest.name.clone(),
                        line,
                        earlier_line,
                    });
                }
                sheet.guests.push(guest);
            }
        }
        Ok(sheet)
    }

    fn skip(&mut self, line: u64, why: &'static str) {
        self.skipped += 1;
        if self.skipped <= MOST_LISTED {
            self.first_skipped.push(Skipped { line, why });
        }
    }

    pub fn chances(&self) -> u64 {
        self.guests.iter().map(|guest| guest.chances as u64).sum()
    }

    pub fn tables(&self) -> usize {
        let tables = self.guests.iter().map(|guest| &guest.table);
        tables
            .filter(|table| !table.is_empty())
            .collect::<BTreeSet<_>>()
            .len()
    }

    /// Text that parses to the same guests, for the form that confirms a preview.
    pub fn to_text(&self) -> Result<String> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(["name", "table", "chances"])?;
        for guest in &self.guests {
            csv.write_record([&guest.name, &guest.table, &guest.chances.to_string()])?;
        }
        csv.flush()?;
        Ok(String::from_utf8_lossy(csv.get_ref()).into_owned())
    }
}
