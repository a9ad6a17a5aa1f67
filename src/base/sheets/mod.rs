//! The rows of a spreadsheet that someone pasted or uploaded: delimited text, or an .xlsx workbook.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetVisible, Xlsx};

use crate::base::i18n::{Message, message};

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const MOST_UNPACKED_MEGABYTES: u64 = 100;
const MOST_COLUMNS: usize = 256;
/// A title and a few notes may stand above the header.
pub const HEADER_WITHIN: usize = 20;
/// A last line for the text. Only a quote that is never closed can swallow it.
const END_MARK: &str = "\0";

pub struct Row {
    /// From 1, as an editor or Excel counts.
    pub line: u64,
    pub cells: Vec<String>,
}

/// Hands over each row in turn. `known_columns` says how many of a row's cells are headers that the caller knows.
pub fn read(
    file: &[u8],
    known_columns: impl Fn(&Row) -> usize,
    take: impl FnMut(Row) -> Result<(), Message>,
) -> Result<(), Message> {
    if file.starts_with(ZIP_SIGNATURE) {
        return read_workbook(file, take);
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(file);
    if is_malformed {
        return Err(message("problem-sheet-encoding"));
    }
    let text = format!(
        "{}\n{END_MARK}",
        text.replace("\r\n", "\n").replace('\r', "\n")
    );
    // The last wins a tie, so in a single column a comma is part of a name.
    let delimiter = [b';', b',', b'\t'].into_iter().max_by_key(|delimiter| {
        text_rows(&text, *delimiter)
            .take(HEADER_WITHIN)
            .map(|row| known_columns(&row))
            .max()
    });
    read_text(&text, delimiter.unwrap_or(b'\t'), take)
}

fn read_text(
    text: &str,
    delimiter: u8,
    mut take: impl FnMut(Row) -> Result<(), Message>,
) -> Result<(), Message> {
    let mut rows = text_rows(text, delimiter).peekable();
    while let Some(row) = rows.next() {
        if rows.peek().is_some() {
            take(row)?;
        } else if row.cells != [END_MARK] {
            return Err(message("problem-sheet-quote").with("line", row.line));
        }
    }
    Ok(())
}

fn text_rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(text.as_bytes());
    // Valid text in memory, with rows of any length, leaves the reader nothing to fail on.
    reader.into_records().flatten().filter_map(|record| {
        // A record's position is from before the empty lines above it.
        let start = record.position()?;
        let empty_lines = text.as_bytes()[start.byte() as usize..]
            .iter()
            .take_while(|byte| **byte == b'\n')
            .count();
        let cells = record
            .iter()
            .take(MOST_COLUMNS)
            .map(str::to_owned)
            .collect();
        Some(Row {
            line: start.line() + empty_lines as u64,
            cells,
        })
    })
}

/// Reads the first sheet that is not hidden, a cell at a time: one stray cell can make a sheet's whole range huge.
fn read_workbook(
    file: &[u8],
    mut take: impl FnMut(Row) -> Result<(), Message>,
) -> Result<(), Message> {
    ensure_modest(file)?;
    let mut workbook = Xlsx::new(Cursor::new(file)).map_err(unreadable)?;
    let first = workbook
        .sheets_metadata()
        .iter()
        .find(|sheet| sheet.visible == SheetVisible::Visible);
    let name = first.map(|sheet| sheet.name.clone()).unwrap_or_default();
    let mut cells = workbook.worksheet_cells_reader(&name).map_err(unreadable)?;
    let mut row = Row {
        line: 1,
        cells: Vec::new(),
    };
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let (line, column) = (
            u64::from(cell.get_position().0) + 1,
            cell.get_position().1 as usize,
        );
        if line != row.line {
            take(std::mem::replace(
                &mut row,
                Row {
                    line,
                    cells: Vec::new(),
                },
            ))?;
        }
        if column < MOST_COLUMNS {
            row.cells
                .resize(row.cells.len().max(column + 1), String::new());
            row.cells[column] = Data::from(cell.get_value().clone()).to_string();
        }
    }
    take(row)
}

/// Unpacks to nowhere, since the sizes that an archive declares may be false.
fn ensure_modest(file: &[u8]) -> Result<(), Message> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).map_err(unreadable)?;
    let mut room = MOST_UNPACKED_MEGABYTES << 20;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(unreadable)?;
        room = room
            .checked_sub(size)
            .ok_or(message("problem-sheet-unpacked").number(MOST_UNPACKED_MEGABYTES))?;
    }
    Ok(())
}

fn unreadable<E>(_: E) -> Message {
    message("problem-sheet-workbook")
}
