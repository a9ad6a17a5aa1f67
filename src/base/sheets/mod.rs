//! The rows of a spreadsheet: delimited text, or an .xlsx workbook.

pub mod delimited;
pub mod fields;
pub mod layout;
pub mod sheet;
pub mod workbook;

use std::io::Cursor;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::i18n::{Message, message};
use crate::base::text;

/// Cells further right than this are left out.
const MOST_COLUMNS: usize = 1024;
pub const MOST_ROW_MEGABYTES: usize = 16;
/// A title and a few notes may stand above the header.
pub const HEADER_WITHIN: usize = 20;
const NAMES_OF_SUMS: &str = "total totals subtotal grandtotal 合计 总计 小计 合計 總計 小計";
/// Besides Unicode: those in which Excel saves CSV, each with the catalogue key of its label.
pub const ENCODINGS: [(&str, &str); 3] = [
    ("GBK", "encoding-simplified"),
    ("Big5", "encoding-traditional"),
    ("windows-1252", "encoding-western"),
];

#[derive(Serialize, Deserialize)]
pub struct SheetRow {
    /// From 1, as an editor or Excel counts.
    pub line: u64,
    pub cells: Vec<String>,
}

/// A label without its case, spaces and punctuation.
pub fn keyword(cell: &str) -> String {
    text::fold(cell).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether the cell labels a row of sums, which would otherwise be taken for a person.
pub fn is_sum_label(cell: &str) -> bool {
    let label = keyword(cell);
    NAMES_OF_SUMS.split(' ').any(|name| name == label)
}

/// From a column of given names and one of family names.
pub fn whole_name(given: &str, family: &str) -> String {
    let is_chinese = given.chars().chain(family.chars()).all(text::is_ideograph);
    // "Name" or 名字 may head the given name, or the whole of it.
    let has_family = if is_chinese {
        given.starts_with(family)
    } else {
        given.starts_with(&format!("{family} ")) || given.ends_with(&format!(" {family}"))
    };
    match (has_family && given.len() > family.len(), is_chinese) {
        (true, _) => given.to_owned(),
        (false, true) => format!("{family}{given}"),
        (false, false) => format!("{given} {family}").trim().to_owned(),
    }
}

/// A failure to read a sheet, as the form's `field` shows it. Whatever has no words is a fault of ours.
pub fn as_problem(field: &'static str, error: anyhow::Error) -> Error {
    match error.downcast::<Message>() {
        Ok(problem) if problem.key() == "import-encoding" => Error::invalid(
            field,
            message("problem-choose-encoding").with_message("problem", &problem),
        ),
        Ok(problem) => Error::invalid(field, problem),
        Err(fault) => fault.into(),
    }
}

/// Hands over each row of a small file. `known_columns` says how many of a row's cells are headers that the caller knows.
pub fn read(
    file: &[u8],
    known_columns: impl Fn(&SheetRow) -> usize,
    mut take: impl FnMut(SheetRow) -> Result<(), Message>,
) -> Result<(), Message> {
    if file.starts_with(workbook::SIGNATURE) {
        return workbook::each_row(Cursor::new(file), None, take).map(drop);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    if is_malformed {
        return Err(message("problem-sheet-encoding"));
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
    let rows = |delimiter| delimited::rows(text.as_bytes(), delimiter);
    // The last wins a tie, so in a single column a comma is part of a name.
    let delimiter = [b';', b',', b'\t'].into_iter().max_by_key(|delimiter| {
        let first_rows = rows(*delimiter).take(HEADER_WITHIN).map_while(Result::ok);
        first_rows.map(|row| known_columns(&row)).max()
    });
    rows(delimiter.unwrap_or(b'\t')).try_for_each(|row| take(row?))
}
