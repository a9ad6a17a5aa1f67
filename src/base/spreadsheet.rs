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

/// East Asian editions also accept the full-width signs.
const FORMULA_SIGNS: [char; 11] = ['=', '+', '-', '@', '\t', '\r', '\n', '＝', '＋', '－', '＠'];
/// Where Excel expects semicolons between cells, it starts a new one after each of these, even within our quotes.
const CELL_BREAKS: [char; 2] = [';', '\n'];

fn inert(cell: &str) -> String {
    let guard = |part: &str| {
        if needs_guard(part) {
            format!("'{part}")
        } else {
            part.to_owned()
        }
    };
    cell.split_inclusive(CELL_BREAKS).map(guard).collect()
}

/// The text that [`rows`] was given for a cell.
pub fn unguarded(cell: &str) -> String {
    let unguard = |part| {
        str::strip_prefix(part, '\'')
            .filter(|rest| needs_guard(rest))
            .unwrap_or(part)
    };
    cell.split_inclusive(CELL_BREAKS).map(unguard).collect()
}

/// Text that already looks guarded is guarded again, so that it reads back as it was.
fn needs_guard(part: &str) -> bool {
    part != "\n"
        && part
            .trim_start_matches(['\'', '"'])
            .starts_with(FORMULA_SIGNS)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_of_a_cell_can_run_and_each_reads_back() {
        assert_eq!(inert("x;=1+1;"), "x;'=1+1;");
        for cell in ["=1", "'=1", "x;\"=1", "a\n\n- b", "'tis; fine", ""] {
            assert_eq!(unguarded(&inert(cell)), cell);
        }
    }
}
