//! A guest list as the organiser's spreadsheet has it.

use std::collections::{BTreeSet, HashMap};

use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::sheets::{self, HEADER_WITHIN, SheetRow, keyword};
use crate::base::text;
use crate::features::lotteries::proof::record::{MOST_CHANCES, Number};
use crate::features::lotteries::rows::guest_list::Guest;

const MOST_GUESTS: usize = 100_000;
const MAX_NAME: usize = 60;
const MAX_TABLE: usize = 30;

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Name,
    Table,
    Chances,
}

impl Column {
    fn of(header: &str) -> Option<Self> {
        match keyword(header).as_str() {
            "name" | "names" | "fullname" | "guest" | "guestname" => Some(Self::Name),
            "姓名" | "名字" | "宾客" | "来宾" | "嘉宾" | "宾客姓名" | "来宾姓名" | "嘉宾姓名"
            | "员工姓名" | "賓客" | "來賓" => Some(Self::Name),
            "table" | "tableno" | "tablenumber" | "tablename" => Some(Self::Table),
            "桌" | "桌号" | "桌次" | "桌位" | "台号" | "餐桌" | "桌號" => {
                Some(Self::Table)
            }
            "chances" | "chance" | "tickets" | "entries" => Some(Self::Chances),
            "机会" | "机会数" | "抽奖机会" | "次数" | "抽奖次数" | "票数" | "权重" | "機會"
            | "次數" => Some(Self::Chances),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct GuestSheet {
    pub guests: Vec<Guest>,
    /// Rows with an earlier one's name and table. They stay, since they may be two people.
    pub repeats: Vec<Repeat>,
    pub ignored_columns: Vec<String>,
}

pub struct Repeat {
    pub number: Number,
    pub name: String,
    pub line: u64,
    pub earlier_line: u64,
}

impl GuestSheet {
    /// Stops at the first bad row, and names it.
    pub fn parse(file: &[u8]) -> Result<Self, Message> {
        let mut parser = Parser::default();
        sheets::read(file, known_columns, |row| parser.take(&row))?;
        match parser.header {
            None => Err(message("problem-guests-header")),
            Some(_) if parser.sheet.guests.is_empty() => Err(message("problem-guests-none")),
            Some(_) => Ok(parser.sheet),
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

/// Zero for a row that is no header, since it has no column of names.
fn known_columns(row: &SheetRow) -> usize {
    let known: Vec<_> = row
        .cells
        .iter()
        .filter_map(|cell| Column::of(cell))
        .collect();
    if known.contains(&Column::Name) {
        known.len()
    } else {
        0
    }
}

#[derive(Default)]
struct Parser {
    header: Option<Header>,
    rows_above_header: usize,
    /// The line on which each name and table first stood.
    seen: HashMap<(String, String), u64>,
    sheet: GuestSheet,
}

struct Header {
    cells: Vec<String>,
    columns: Vec<Option<Column>>,
}

impl Parser {
    fn take(&mut self, row: &SheetRow) -> Result<(), Message> {
        if row.cells.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        match &self.header {
            None => self.look_for_header(row),
            // Two lists, one pasted under the other.
            Some(header) if header.cells == row.cells => Ok(()),
            Some(header) => {
                let guest = header.guest(row, Number(self.sheet.guests.len() as i64 + 1))?;
                self.add(guest, row.line)
            }
        }
    }

    fn look_for_header(&mut self, row: &SheetRow) -> Result<(), Message> {
        if known_columns(row) == 0 {
            self.rows_above_header += 1;
            return if self.rows_above_header < HEADER_WITHIN {
                Ok(())
            } else {
                Err(message("problem-guests-header"))
            };
        }
        let width = row
            .cells
            .iter()
            .rposition(|cell| !cell.trim().is_empty())
            .map_or(0, |last| last + 1);
        let mut columns = Vec::new();
        for cell in &row.cells[..width] {
            let column = Column::of(cell);
            if column.is_some() && columns.contains(&column) {
                return Err(message("problem-guests-column-twice")
                    .with("line", row.line)
                    .with("column", cell.trim()));
            }
            if column.is_none() && !cell.trim().is_empty() {
                self.sheet
                    .ignored_columns
                    .push(cell.trim().chars().take(MAX_TABLE).collect());
            }
            columns.push(column);
        }
        self.header = Some(Header {
            cells: row.cells.clone(),
            columns,
        });
        Ok(())
    }

    fn add(&mut self, guest: Guest, line: u64) -> Result<(), Message> {
        if self.sheet.guests.len() == MOST_GUESTS {
            return Err(message("problem-guests-too-many").number(MOST_GUESTS));
        }
        let earlier_line = *self
            .seen
            .entry((guest.name.clone(), guest.table.clone()))
            .or_insert(line);
        if earlier_line != line {
            self.sheet.repeats.push(Repeat {
                number: guest.number,
                name: guest.name.clone(),
                line,
                earlier_line,
            });
        }
        self.sheet.guests.push(guest);
        Ok(())
    }
}

impl Header {
    fn guest(&self, row: &SheetRow, number: Number) -> Result<Guest, Message> {
        let problem = |key| message(key).with("line", row.line);
        if row
            .cells
            .iter()
            .skip(self.columns.len())
            .any(|cell| !cell.trim().is_empty())
        {
            return Err(problem("problem-guest-cells"));
        }
        let cell = |column| {
            let place = self.columns.iter().position(|found| *found == Some(column));
            place
                .and_then(|place| row.cells.get(place))
                .map_or("", String::as_str)
        };
        if sheets::is_sum_label(cell(Column::Name)) {
            return Err(problem("problem-guest-is-sum"));
        }
        let name = text::line(cell(Column::Name), MAX_NAME)
            .map_err(|_| problem("problem-guest-name").number(MAX_NAME))?;
        let table = text::optional_line(cell(Column::Table), MAX_TABLE)
            .map_err(|_| problem("problem-guest-table").number(MAX_TABLE))?;
        let chances = text::number(cell(Column::Chances), 1, MOST_CHANCES as u32, 1)
            .map_err(|_| problem("problem-guest-chances").number(MOST_CHANCES as u32))?;
        Ok(Guest {
            number,
            name,
            table,
            chances: chances as i16,
        })
    }
}
