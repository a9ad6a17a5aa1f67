//! A backup's lines. Whatever the file holds, reading one takes a bounded amount of memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use flate2::read::GzDecoder;
use serde_json::value::RawValue;

use super::{Cell, Line};

pub const DAMAGED: &str = "the file is damaged, or is not a Potluck backup";
/// No column holds more than 16 MB, and JSON writes a byte as at most six.
const LONGEST_ROW: u64 = 128 << 20;
const LONGEST_OTHER_LINE: usize = 64 << 10;
const MOST_CELLS: usize = 64;

pub struct BackupFile(BufReader<GzDecoder<File>>);

impl BackupFile {
    pub fn open(path: &Path) -> Result<Self> {
        // The checksum is at the end. Reading to it first keeps damage from passing for a database error.
        io::copy(&mut GzDecoder::new(File::open(path)?), &mut io::sink()).context(DAMAGED)?;
        Ok(Self(BufReader::new(GzDecoder::new(File::open(path)?))))
    }

    /// With its length in bytes.
    pub(super) fn next_line(&mut self) -> Result<(Line, usize)> {
        let mut text = String::new();
        (&mut self.0)
            .take(LONGEST_ROW)
            .read_line(&mut text)
            .context(DAMAGED)?;
        Ok((parse(&text).context(DAMAGED)?, text.len()))
    }
}

fn parse(text: &str) -> Result<Line> {
    if !text.starts_with('[') {
        ensure!(text.len() <= LONGEST_OTHER_LINE, "a line is too long");
        return Ok(serde_json::from_str(text)?);
    }
    let cells: ArrayVec<&RawValue, MOST_CELLS> = serde_json::from_str(text)?;
    let cell = |raw: &RawValue| match raw.get().parse() {
        Ok(number) => Ok(Cell::Number(number)),
        Err(_) => serde_json::from_str(raw.get()).map(Cell::Text),
    };
    Ok(Line::Row(
        cells.into_iter().map(cell).collect::<Result<_, _>>()?,
    ))
}
