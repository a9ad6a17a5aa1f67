//! Which of a sheet's columns holds what, as the site guesses and the organiser corrects.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;

use crate::base::i18n::message;
use crate::base::sheets::fields::{Field, Fields};
use crate::base::sheets::layout::{Layout, filled};
use crate::base::sheets::sheet::{Bounds, Sheet};
use crate::base::sheets::workbook::MOST_UNPACKED_MEGABYTES;
use crate::base::sheets::{SheetRow, keyword};

pub const GUESTS: Fields = Fields {
    all: &[
        Field {
            name: "name",
            aliases: "姓名 full_name names guest_name guest_names 名字 宾客姓名 来宾姓名 嘉宾姓名 员工姓名 人员 \
                      guest guests attendee 宾客 来宾 嘉宾",
        },
        Field {
            name: "first_name",
            aliases: "given_name forename 名",
        },
        Field {
            name: "last_name",
            aliases: "family_name surname 姓",
        },
        Field {
            name: "table",
            aliases: "table_no table_number table_name 桌号 桌 桌次 桌位 台号 餐桌 台 席号",
        },
        Field {
            name: "chances",
            aliases: "chance tickets entries 机会 机会数 抽奖机会 次数 抽奖次数 票数 权重",
        },
    ],
    needed: &[&["name", "first_name"]],
    // The tab leads, so that in a single column a comma is part of a name.
    delimiters: &['\t', ',', ';', '，'],
    sure_headers: &["name", "fullname", "guestname", "姓名"],
    spelling,
};

/// Each field, with the catalogue key of its label.
pub const LABELS: [(&str, &str); 5] = [
    ("name", "guest-name"),
    ("first_name", "field-first-name"),
    ("last_name", "field-last-name"),
    ("table", "guest-table"),
    ("chances", "guest-chances"),
];

const BOUNDS: Bounds = Bounds {
    // Excel may save a million empty rows. The guests are counted instead.
    lines: u64::MAX,
    megabytes: MOST_UNPACKED_MEGABYTES,
};
/// Of a sheet that goes back and forth in a form.
const MOST_RESENT_BYTES: usize = 4 << 20;

/// Delimiters stay, so that a row that was cut by the wrong one is no header.
fn spelling(header: &str) -> String {
    let parts: Vec<_> = header.split(GUESTS.delimiters).map(keyword).collect();
    parts.join(",")
}

#[derive(Default)]
pub struct Matching {
    /// The column of each field.
    pub places: BTreeMap<String, usize>,
    /// The row that would be the header is a guest's.
    pub has_no_header: bool,
}

pub struct Columns {
    sheet: Sheet,
    pub layout: Layout,
    /// No row named the columns, and nobody has matched them.
    pub is_guess: bool,
}

impl Columns {
    pub fn open(
        file: &[u8],
        encoding: Option<&'static Encoding>,
        matching: Option<Matching>,
    ) -> Result<Self> {
        let sheet = Sheet::copy(file, encoding, None, BOUNDS)?;
        let openings = sheet.openings(&GUESTS)?;
        let found = Layout::find(&openings, &GUESTS, &[]);
        let is_guess = found.is_none() && matching.is_none();
        let mut layout = match found {
            Some(layout) => layout,
            None => Layout::guess(&openings, &GUESTS)?,
        };
        match matching {
            Some(mut matching) => {
                matching.places.retain(|_, place| *place < layout.width);
                layout.rematch(&GUESTS, &matching.places, matching.has_no_header);
                // The row that was guessed may not be the first.
                if matching.has_no_header {
                    layout.header_line = 0;
                }
            }
            None => ensure_unambiguous(&layout)?,
        }
        Ok(Self {
            sheet,
            layout,
            is_guess,
        })
    }

    pub fn has_names(&self) -> bool {
        !self.is_guess && self.layout.has_enough_of(&GUESTS)
    }

    pub fn places(&self) -> BTreeMap<String, usize> {
        let places = self.layout.places.iter();
        places
            .map(|(field, place)| (field.to_string(), *place))
            .collect()
    }

    /// Those that are not empty, from the top, with each cell on one line.
    pub fn rows(&self) -> Result<impl Iterator<Item = Result<SheetRow>>> {
        let rows = self.sheet.rows(self.layout.delimiter)?;
        let filled_rows = rows.filter(|row| !row.as_ref().is_ok_and(|row| filled(row) == 0));
        Ok(filled_rows.map(|row| row.map(without_line_breaks)))
    }

    /// Text with the same cells on the same lines, for the form that matches the columns. `None` if it is too long.
    pub fn to_text(&self) -> Result<Option<String>> {
        let mut csv = csv::WriterBuilder::new()
            .delimiter(b'\t')
            .flexible(true)
            .from_writer(Vec::new());
        let mut next_line = 1;
        for row in self.rows()? {
            let row = row?;
            for _ in next_line..row.line.min(MOST_RESENT_BYTES as u64) {
                csv.write_record([""])?;
            }
            csv.write_record(&row.cells)?;
            next_line = row.line + 1;
            if csv.get_ref().len() > MOST_RESENT_BYTES {
                return Ok(None);
            }
        }
        Ok(Some(String::from_utf8(csv.into_inner()?)?))
    }
}

fn without_line_breaks(mut row: SheetRow) -> SheetRow {
    for cell in row
        .cells
        .iter_mut()
        .filter(|cell| cell.contains(['\n', '\r']))
    {
        *cell = cell.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    row
}

/// Of two lists side by side, the second would be lost.
fn ensure_unambiguous(layout: &Layout) -> Result<()> {
    for ignored in layout.ignored_columns() {
        let is_twin = |place: &usize| spelling(&layout.header[*place]) == spelling(ignored);
        ensure!(
            !GUESTS.is_sure(ignored) && !layout.places.values().any(is_twin),
            message("problem-guests-column-twice")
                .with("line", layout.header_line)
                .with("column", ignored)
        );
    }
    Ok(())
}
