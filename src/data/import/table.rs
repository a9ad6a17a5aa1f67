//! The rows of a text file, each with its line number.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::os::unix::fs::FileExt;

use anyhow::{Result, ensure};

use super::layout::{Columns, Layout};
use super::report::Report;

const LINES_SEARCHED: usize = 200;
const ROWS_PER_BATCH: usize = 1000;

pub struct Table {
    text: File,
    pub layout: Layout,
    bytes_above: u64,
}

pub struct Row {
    pub line: u64,
    cells: Vec<Option<String>>,
}

impl Row {
    /// The cell in the known column of that number: `None` if the file has no such column.
    pub fn get(&self, column: usize) -> Option<&str> {
        self.cells[column].as_deref().map(|cell| {
            if matches!(cell, "NULL" | "\\N") {
                ""
            } else {
                cell
            }
        })
    }

    pub fn text(&self, column: usize) -> &str {
        self.get(column).unwrap_or_default()
    }
}

impl Table {
    pub fn find(mut text: File, columns: &Columns) -> Result<Self> {
        text.rewind()?;
        let lines: Vec<String> = BufReader::new(&text)
            .lines()
            .take(LINES_SEARCHED)
            .collect::<Result<_, _>>()?;
        let layout = Layout::find(&lines, columns)?;
        let bytes_above = lines[..layout.lines_above]
            .iter()
            .map(|line| line.len() as u64 + 1)
            .sum();
        Ok(Self {
            text,
            layout,
            bytes_above,
        })
    }

    /// Reads from the top, a batch at a time. Rows of the wrong width go to the report.
    pub fn each_batch(
        &self,
        task: &'static str,
        report: &mut Report,
        mut visit: impl FnMut(Vec<Row>, &mut Report) -> Result<()>,
    ) -> Result<()> {
        (&self.text).seek(SeekFrom::Start(self.bytes_above))?;
        let mut reader = self.layout.reader().from_reader(&self.text);
        let (mut record, mut batch) = (csv::StringRecord::new(), Vec::new());
        report.begin(task, self.text.metadata()?.len());
        loop {
            let start = reader.position().clone();
            if !reader.read_record(&mut record)? {
                return visit(batch, report);
            }
            let mut line = self.layout.lines_above as u64 + reader.position().line() - 1;
            if record.as_slice().contains('\n') {
                let raw = self.between(start.byte(), reader.position().byte())?;
                line -= raw.trim_start_matches('\n').matches('\n').count() as u64 - 1;
                // Otherwise the rows after it, addresses and hashes included, would become someone's bio.
                let is_closed =
                    |cell: &str| raw.contains(&format!("\"{}\"", cell.replace('"', "\"\"")));
                let mut long_cells = record.iter().filter(|cell| cell.contains('\n'));
                ensure!(
                    long_cells.all(is_closed),
                    "line {line}: a quote is never closed, so the import stops"
                );
            }
            match self.layout.cut(&record) {
                Ok(cells) => batch.extend(cells.map(|cells| Row { line, cells })),
                Err(problem) => report.refuse(line, problem),
            }
            if batch.len() == ROWS_PER_BATCH {
                visit(std::mem::take(&mut batch), report)?;
                report.reach(reader.position().byte());
            }
        }
    }

    fn between(&self, start: u64, end: u64) -> Result<String> {
        let mut bytes = vec![0; (end - start) as usize];
        self.text
            .read_exact_at(&mut bytes, self.bytes_above + start)?;
        Ok(String::from_utf8(bytes)?)
    }
}
