//! Rows of an .xlsx workbook.

use std::io::{self, Read, Seek};

use calamine::{Data, DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::{MOST_COLUMNS, SheetRow};
use crate::base::i18n::{Message, message};

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
pub const MOST_UNPACKED_MEGABYTES: u64 = 100;

/// A workbook's sheets that are not hidden, and which of them was read.
#[derive(Clone, Default)]
pub struct Tabs {
    pub names: Vec<String>,
    pub chosen: usize,
}

/// Reads the tab at this place, or else the first that has anything in it.
/// It goes a cell at a time: one stray cell can make a sheet's whole range huge.
pub fn each_row<E: From<Message>>(
    mut file: impl Read + Seek,
    tab: Option<usize>,
    mut take: impl FnMut(SheetRow) -> Result<(), E>,
) -> Result<Tabs, E> {
    ensure_modest(&mut file)?;
    let mut workbook = Xlsx::new(file).map_err(unreadable)?;
    let sheets = workbook.sheets_metadata().iter();
    let shown = sheets.filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let names: Vec<_> = shown.map(|sheet| sheet.name.clone()).collect();
    let first_filled = || names.iter().position(|name| has_cells(&mut workbook, name));
    let chosen = tab.or_else(first_filled).unwrap_or(0);
    let name = names
        .get(chosen)
        .ok_or(message("problem-sheet-no-tab").number(chosen + 1))?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    let empty_row = |line| SheetRow {
        line,
        cells: Vec::new(),
    };
    // One long text can be stored once, and stand in every cell.
    let (mut row, mut room) = (empty_row(1), Room::default());
    while let Some(cell) = cells.next_cell().map_err(unreadable)? {
        let (line, column) = (
            u64::from(cell.get_position().0) + 1,
            cell.get_position().1 as usize,
        );
        if line != row.line {
            take(std::mem::replace(&mut row, empty_row(line)))?;
        }
        let text = text_of(cell.get_value());
        if column < MOST_COLUMNS && !text.is_empty() {
            let width = row.cells.len().max(column + 1);
            room.take((text.len() + width - row.cells.len()) as u64)?;
            row.cells.resize(width, String::new());
            row.cells[column] = text;
        }
    }
    take(row)?;
    Ok(Tabs { names, chosen })
}

fn has_cells(workbook: &mut Xlsx<impl Read + Seek>, name: &str) -> bool {
    let cells = workbook.worksheet_cells_reader(name);
    cells.is_ok_and(|mut cells| matches!(cells.next_cell(), Ok(Some(_))))
}

fn text_of(value: &DataRef) -> String {
    match value {
        DataRef::DateTime(time) if time.is_datetime() => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
        other => Data::from(other.clone()).to_string(),
    }
}

/// Unpacks to nowhere, since the sizes that an archive declares may be false.
fn ensure_modest(file: impl Read + Seek) -> Result<(), Message> {
    let mut archive = zip::ZipArchive::new(file).map_err(unreadable)?;
    let mut room = Room::default();
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let size = io::copy(&mut part.take(room.0 + 1), &mut io::sink());
        room.take(size.map_err(unreadable)?)?;
    }
    Ok(())
}

/// How many more bytes a workbook may unpack to.
struct Room(u64);

impl Default for Room {
    fn default() -> Self {
        Self(MOST_UNPACKED_MEGABYTES << 20)
    }
}

impl Room {
    fn take(&mut self, bytes: u64) -> Result<(), Message> {
        let too_large = || message("problem-sheet-unpacked").number(MOST_UNPACKED_MEGABYTES);
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn unreadable<E>(_: E) -> Message {
    message("problem-sheet-workbook")
}
