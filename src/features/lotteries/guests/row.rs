//! What one row below a guest list's header is.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::columns::GUESTS;
use crate::base::i18n::{Message, message};
use crate::base::sheets::layout::{Layout, filled};
use crate::base::sheets::{self, SheetRow, keyword};
use crate::base::text;
use crate::features::lotteries::proof::record::{MOST_CHANCES, Number};
use crate::features::lotteries::rows::guest_list::Guest;

const MAX_NAME: usize = 60;
const MAX_TABLE: usize = 30;
/// What a spreadsheet shows for a formula that failed.
const FORMULA_ERRORS: [&str; 7] = [
    "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!",
];

static HEADERS: LazyLock<HashSet<String>> = LazyLock::new(|| {
    GUESTS
        .all
        .iter()
        .flat_map(|field| GUESTS.headers_of(field))
        .collect()
});

pub struct GuestRow<'a> {
    pub row: SheetRow,
    pub layout: &'a Layout,
}

impl GuestRow<'_> {
    /// The catalogue key of the reason, if it holds no guest.
    pub fn why_nobody(&self) -> Result<Option<&'static str>, Message> {
        let name = self.name();
        let name_place = self.place("name").or(self.place("first_name")).unwrap_or(0);
        let mut up_to_name = self.row.cells.iter().take(name_place + 1);
        Ok(if up_to_name.any(|cell| sheets::is_sum_label(cell)) {
            Some("skipped-sum")
        } else if name == "N/A"
            || name
                .chars()
                .all(|c| c.is_ascii_punctuation() || " —–".contains(c))
        {
            Some("skipped-nameless")
        } else if name.split(' ').any(|word| FORMULA_ERRORS.contains(&word)) {
            Some("skipped-formula")
        } else if self.repeats_header()? {
            Some("skipped-header")
        } else {
            None
        })
    }

    /// A row with nothing but "Table 3" or 第3桌, above the guests who sit there.
    pub fn table_heading(&self) -> Option<&str> {
        if filled(&self.row) > 1 {
            return None;
        }
        let cell = self.row.cells.iter().find(|cell| !cell.is_empty())?;
        // A head count may follow, in brackets.
        let cell = cell.split(['(', '（']).next()?.trim_end();
        let word = keyword(cell);
        let number = word
            .strip_prefix("table")
            .or(word.strip_suffix(['桌', '台']))?;
        let is_number = !number.is_empty()
            && number
                .chars()
                .all(|c| c.is_numeric() || "第号主一二三四五六七八九十".contains(c));
        (is_number && cell.chars().count() <= MAX_TABLE).then_some(cell)
    }

    /// They sit at `usual_table` unless the row names another.
    pub fn guest(&self, number: Number, usual_table: &str) -> Result<Guest, Message> {
        let problem = |key| message(key).with("line", self.row.line);
        let width = self.layout.header.iter().rposition(|cell| !cell.is_empty());
        let widest = self.layout.places.values().copied().chain(width).max();
        let mut beyond = self
            .row
            .cells
            .iter()
            .skip(widest.map_or(0, |last| last + 1));
        if width.is_some() && beyond.any(|cell| !cell.is_empty()) {
            return Err(problem("problem-guest-cells"));
        }
        let name = text::line(&self.name(), MAX_NAME)
            .map_err(|_| problem("problem-guest-name").number(MAX_NAME))?;
        let table = match self.cell("table") {
            "" => usual_table.to_owned(),
            failed if FORMULA_ERRORS.contains(&failed) => String::new(),
            table => as_plain_number(table).unwrap_or_else(|| table.to_owned()),
        };
        let table = text::optional_line(&table, MAX_TABLE)
            .map_err(|_| problem("problem-guest-table").number(MAX_TABLE))?;
        let chances = text::number(
            without_zero_decimals(self.cell("chances")),
            1,
            MOST_CHANCES as u32,
            1,
        )
        .map_err(|_| problem("problem-guest-chances").number(MOST_CHANCES as u32))?;
        Ok(Guest {
            number,
            name,
            table,
            chances: chances as i16,
        })
    }

    fn name(&self) -> String {
        match self.cell("name") {
            "" => sheets::whole_name(self.cell("first_name"), self.cell("last_name")),
            name => name.to_owned(),
        }
    }

    /// As when one list was pasted under another. A lone "Guest" may well be somebody's plus-one.
    fn repeats_header(&self) -> Result<bool, Message> {
        let places = &self.layout.places;
        let is_same =
            |(field, place): (&&str, &usize)| self.cell(field) == self.layout.header[*place];
        let is_a_header = |field: &&str| HEADERS.contains(&keyword(self.cell(field)));
        if places.iter().all(is_same) {
            return Ok(true);
        }
        if places.len() == 1 || !places.keys().all(is_a_header) {
            return Ok(false);
        }
        let is_in_place = |field: &&str| {
            GUESTS
                .find(self.cell(field))
                .is_some_and(|named| named.name == *field)
        };
        if places.keys().all(is_in_place) {
            Ok(true)
        } else {
            Err(message("problem-guests-reordered").with("line", self.row.line))
        }
    }

    fn place(&self, field: &str) -> Option<usize> {
        self.layout.places.get(field).copied()
    }

    fn cell(&self, field: &str) -> &str {
        let cell = self
            .place(field)
            .and_then(|place| self.row.cells.get(place));
        cell.map_or("", String::as_str)
    }
}

/// So that ２, 2.0 and 2 are one table.
fn as_plain_number(cell: &str) -> Option<String> {
    let number = text::plain(without_zero_decimals(cell));
    number.chars().all(|c| c.is_ascii_digit()).then_some(number)
}

fn without_zero_decimals(number: &str) -> &str {
    match number.split_once(['.', ',']) {
        // With three, the sign may be a thousands separator.
        Some((whole, "0" | "00")) if !whole.is_empty() => whole,
        _ => number,
    }
}
