//! The rows of a spreadsheet: delimited text, or an .xlsx workbook.

mod delimited;
pub mod fields;
pub mod layout;
pub mod sheet;
pub mod workbook;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::i18n::{Message, message};
use crate::base::{han, text};

/// Cells further right than this are left out.
const MOST_COLUMNS: usize = 1024;
pub const MOST_ROW_MEGABYTES: usize = 16;
const NAMES_OF_SUMS: &str =
    "total totals subtotal grandtotal totalguests 总共 合计 总计 小计 共计 总人数 总数";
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

/// A label without its case, spaces and punctuation, and with its Chinese in one script.
pub fn keyword(cell: &str) -> String {
    han::fold(&text::fold(cell)).replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether the cell labels a row of sums, as "Total" and "Total: 2" do, which would otherwise be taken for a person.
pub fn is_sum_label(cell: &str) -> bool {
    let label = keyword(cell);
    let is_count = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let mut rests = NAMES_OF_SUMS
        .split(' ')
        .filter_map(|name| label.strip_prefix(name));
    rests.any(|rest| rest.is_empty() || is_count(rest))
        || label.strip_prefix('共').is_some_and(is_count)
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
