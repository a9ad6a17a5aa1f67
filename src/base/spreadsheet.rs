//! CSV for Excel: it needs a byte-order mark to read Chinese, and runs cells that look like formulas.

use jiff::tz::TimeZone;

use super::clock::Moment;
use super::error::{Error, Result};

pub const CONTENT_TYPE: &str = "text/csv; charset=utf-8";
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

pub fn rows<Row: IntoIterator<Item: AsRef<str>>>(
    rows: impl IntoIterator<Item = Row>,
) -> Result<Vec<u8>> {
    let mut csv = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::new());
    for row in rows {
        csv.write_record(row.into_iter().map(|cell| inert(cell.as_ref())))?;
    }
    csv.into_inner().map_err(Error::fault)
}

pub fn header(columns: &[&str]) -> Result<Vec<u8>> {
    Ok([BYTE_ORDER_MARK.as_bytes(), &rows([columns])?].concat())
}

/// In the spelling that Excel reads as a date.
pub fn time(moment: Moment, zone: &TimeZone) -> String {
    zone.to_datetime(moment.timestamp())
        .strftime("%Y-%m-%d %H:%M:%S")
        .to_string()
}

fn inert(cell: &str) -> String {
    // East Asian editions also accept the full-width signs.
    let is_formula =
        cell.starts_with(['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠']);
    if is_formula {
        format!("'{cell}")
    } else {
        cell.to_owned()
    }
}
