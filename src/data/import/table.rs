//! A sheet's rows, with their cells by field.

use anyhow::{Result, ensure};

use super::cells::{self, DateOrder};
use super::edge_list;
use super::report::Report;
use crate::base::i18n::{Message, message};
use crate::base::sheets::SheetRow;
use crate::base::sheets::layout::{Layout, is_remark};
use crate::base::sheets::sheet::Sheet;

const ROWS_PER_BATCH: usize = 1000;

pub struct Table {
    pub sheet: Sheet,
    pub layout: Layout,
}

pub struct Record<'a> {
    pub line: u64,
    cells: Vec<String>,
    layout: &'a Layout,
}

impl Record<'_> {
    pub fn ensure_whole(&self) -> Result<()> {
        let width = self.layout.width;
        ensure!(
            self.cells.len() == width,
            message("import-cells")
                .with("found", self.cells.len())
                .number(width)
        );
        Ok(())
    }

    /// `None` if the file has no such column.
    pub fn get(&self, field: &str) -> Option<&str> {
        let cell = self.cells.get(*self.layout.places.get(field)?)?;
        Some(if matches!(cell.as_str(), "NULL" | "\\N") {
            ""
        } else {
            cell
        })
    }

    /// What the file calls a field's column.
    pub fn header_of<'a>(&'a self, field: &'a str) -> &'a str {
        let header = self
            .layout
            .places
            .get(field)
            .and_then(|place| self.layout.header.get(*place));
        header
            .filter(|header| !header.is_empty())
            .map_or(field, String::as_str)
    }

    pub fn text(&self, field: &str) -> &str {
        self.get(field).unwrap_or_default()
    }

    pub fn filled(&self, field: &str) -> Option<&str> {
        self.get(field).filter(|cell| !cell.is_empty())
    }
}

impl Table {
    /// Reads from the top.
    pub fn records(&self) -> Result<impl Iterator<Item = Result<Record<'_>>>> {
        let rows = self.sheet.rows(self.layout.delimiter)?;
        Ok(rows.filter_map(|row| row.map(|row| self.record(row)).transpose()))
    }

    /// The order of day and month, if some of a column's dates show it and none contradicts them.
    pub fn date_order_in(&self, field: &str) -> Result<Option<DateOrder>> {
        if !self.layout.has(field) {
            return Ok(None);
        }
        let mut settled = None;
        for record in self.records()?.map_while(Result::ok) {
            if let Some(order) = cells::order_shown_by(record.text(field))
                && *settled.get_or_insert(order) != order
            {
                return Ok(None);
            }
        }
        Ok(settled)
    }

    pub fn each_batch(
        &self,
        task: Message,
        report: &mut Report,
        mut visit: impl FnMut(&[Record], &mut Report) -> Result<()>,
    ) -> Result<()> {
        let mut records = self.records()?;
        loop {
            let batch: Vec<Record> = records
                .by_ref()
                .take(ROWS_PER_BATCH)
                .collect::<Result<_>>()?;
            let Some(last) = batch.last() else {
                return Ok(());
            };
            visit(&batch, report)?;
            report.progress(&task, last.line, self.sheet.lines)?;
        }
    }

    /// `None` for a line that holds no one.
    fn record(&self, row: SheetRow) -> Option<Record<'_>> {
        let layout = &self.layout;
        let is_blank = row
            .cells
            .iter()
            .all(|cell| cell.trim_matches(['-', ':']).is_empty());
        if row.line <= layout.header_line || is_blank || row.cells == layout.header {
            return None;
        }
        if layout.header.is_empty() {
            let cells = edge_list::words(&row)
                .into_iter()
                .map(str::to_owned)
                .collect();
            return (!edge_list::is_comment(&row)).then_some(Record {
                line: row.line,
                cells,
                layout,
            });
        }
        if self.is_comment(&row) {
            return None;
        }
        let mut cells = row.cells;
        while cells.len() > layout.width && cells.last().is_some_and(String::is_empty) {
            cells.pop();
        }
        // A workbook stores no empty cells, and a stray one beside the table shifts no other.
        if self.sheet.is_workbook {
            cells.resize(layout.width, String::new());
        }
        Some(Record {
            line: row.line,
            cells,
            layout,
        })
    }

    /// A name may start with `#`, and "#N/A" in a row of the right width is a bad cell.
    fn is_comment(&self, row: &SheetRow) -> bool {
        let starts_with_text = ["name", "bio"]
            .iter()
            .any(|field| self.layout.places.get(field) == Some(&0));
        let is_plainly_comment =
            !starts_with_text && (row.cells[0] == "#" || row.cells[0].starts_with("# "));
        is_plainly_comment
            || is_remark(row) && row.cells.len() != self.layout.width && !self.sheet.is_workbook
    }
}
