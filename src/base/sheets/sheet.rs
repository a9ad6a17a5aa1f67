//! A file of rows, copied to a temporary file that can be read more than once.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::fields::Fields;
use super::workbook::{self, Tabs};
use super::{MOST_COLUMNS, MOST_ROW_MEGABYTES, SheetRow, delimited};
use crate::base::i18n::message;

const GZIP: &[u8] = &[0x1f, 0x8b];
const OPENING_ROWS: usize = 200;
const OPENING_BYTES: u64 = 1 << 20;
/// How a line of a database's dump starts.
const SQL_LINES: [&str; 6] = [
    "CREATE TABLE ",
    "INSERT INTO ",
    "DROP TABLE IF EXISTS ",
    "-- MySQL dump",
    "-- MariaDB dump",
    "-- PostgreSQL database dump",
];

pub struct Sheet {
    /// Text as UTF-8 lines. A workbook as a line of JSON for each row.
    copy: File,
    pub is_workbook: bool,
    pub lines: u64,
    /// None in text.
    pub tabs: Tabs,
}

/// A sheet's first rows, as one delimiter cuts them.
pub struct Opening {
    pub delimiter: char,
    pub rows: Vec<SheetRow>,
}

#[derive(Clone, Copy)]
pub struct Bounds {
    pub lines: u64,
    /// Once unpacked.
    pub megabytes: u64,
}

impl Bounds {
    pub const NONE: Self = Self {
        lines: u64::MAX,
        megabytes: u64::MAX,
    };
}

impl Sheet {
    pub fn copy(
        input: impl Read,
        encoding: Option<&'static Encoding>,
        tab: Option<usize>,
        bounds: Bounds,
    ) -> Result<Self> {
        let mut input = BufReader::new(input);
        let mut copy = Copying {
            file: BufWriter::new(tempfile::tempfile()?),
            lines: 0,
            bytes: 0,
            bounds,
        };
        let start = input.fill_buf()?;
        let is_workbook = start.starts_with(workbook::SIGNATURE);
        let mut tabs = Tabs::default();
        if is_workbook {
            let mut archive = tempfile::tempfile()?;
            io::copy(&mut input, &mut archive)?;
            tabs = workbook::each_row(BufReader::new(archive), tab, |row| {
                if row.cells.is_empty() {
                    Ok(())
                } else {
                    copy.add(&serde_json::to_string(&row)?)
                }
            })?;
        } else if start.starts_with(GZIP) {
            copy.add_text(MultiGzDecoder::new(input), encoding)?;
        } else {
            copy.add_text(input, encoding)?;
        }
        Ok(Self {
            copy: copy.file.into_inner()?,
            is_workbook,
            lines: copy.lines,
            tabs,
        })
    }

    /// From the top. Only one of these can be in use at a time.
    pub fn rows(&self, delimiter: char) -> Result<Box<dyn Iterator<Item = Result<SheetRow>> + '_>> {
        self.rows_within(delimiter, u64::MAX)
    }

    pub fn openings(&self, fields: &Fields) -> Result<Vec<Opening>> {
        let delimiters = if self.is_workbook {
            &fields.delimiters[..1]
        } else {
            fields.delimiters
        };
        let mut openings = Vec::new();
        for &delimiter in delimiters {
            // The wrong delimiter may well fail, and the right one's failure is met again when the rows are read.
            let rows = self
                .rows_within(delimiter, OPENING_BYTES)?
                .map_while(Result::ok);
            openings.push(Opening {
                delimiter,
                rows: rows.take(OPENING_ROWS).collect(),
            });
        }
        Ok(openings)
    }

    fn rows_within(
        &self,
        delimiter: char,
        bytes: u64,
    ) -> Result<Box<dyn Iterator<Item = Result<SheetRow>> + '_>> {
        (&self.copy).rewind()?;
        let copy = (&self.copy).take(bytes);
        let tidy = move |mut row: SheetRow| {
            // The csv crate cuts at one byte. Someone who types ， may type a plain comma too.
            if !delimiter.is_ascii() {
                let parts = row.cells.iter().flat_map(|cell| cell.split(delimiter));
                row.cells = parts.take(MOST_COLUMNS).map(str::to_owned).collect();
            }
            for cell in row
                .cells
                .iter_mut()
                .filter(|cell| cell.trim().len() < cell.len())
            {
                *cell = cell.trim().to_owned();
            }
            row.cells
                .retain(|cell| delimiter != ' ' || !cell.is_empty());
            row
        };
        Ok(if self.is_workbook {
            Box::new(
                BufReader::new(copy)
                    .lines()
                    .map(move |json| Ok(tidy(serde_json::from_str(&json?)?))),
            )
        } else {
            let byte = u8::try_from(delimiter).unwrap_or(b',');
            Box::new(delimited::rows(copy, byte).map(move |row| Ok(tidy(row?))))
        })
    }
}

struct Copying {
    file: BufWriter<File>,
    lines: u64,
    bytes: u64,
    bounds: Bounds,
}

impl Copying {
    fn add_text(&mut self, bytes: impl Read, encoding: Option<&'static Encoding>) -> Result<()> {
        let decoder = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let (mut text, mut line) = (BufReader::new(decoder), Vec::new());
        let longest = MOST_ROW_MEGABYTES << 20;
        loop {
            line.clear();
            let length = (&mut text)
                .take(longest as u64)
                .read_until(b'\n', &mut line);
            let problem = |key| message(key).with("line", self.lines + 1);
            match length
                .map_err(|cause| problem("problem-sheet-unreadable").with("cause", cause))?
            {
                0 => return Ok(()),
                length => ensure!(
                    length < longest,
                    problem("import-long-line").number(MOST_ROW_MEGABYTES)
                ),
            }
            let is_whole = |line: &&str| encoding.is_none() || !line.contains('\u{fffd}');
            let Some(line) = str::from_utf8(&line).ok().filter(is_whole) else {
                bail!(
                    problem("import-encoding")
                        .with("encoding", encoding.map_or("UTF-8", Encoding::name))
                );
            };
            let is_sql = self.lines < OPENING_ROWS as u64
                && SQL_LINES.iter().any(|start| line.starts_with(start));
            ensure!(!is_sql, message("import-sql-dump"));
            line.trim_end_matches(['\r', '\n'])
                .split('\r')
                .try_for_each(|line| self.add(line))?;
        }
    }

    fn add(&mut self, line: &str) -> Result<()> {
        self.lines += 1;
        self.bytes += line.len() as u64;
        ensure!(
            self.lines <= self.bounds.lines,
            message("import-too-many-rows").number(self.bounds.lines)
        );
        ensure!(
            self.bytes >> 20 < self.bounds.megabytes,
            message("problem-sheet-unpacked").number(self.bounds.megabytes)
        );
        Ok(writeln!(self.file, "{line}")?)
    }
}
