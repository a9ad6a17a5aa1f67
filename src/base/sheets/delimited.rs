//! Rows of delimited text. The csv crate forgives any use of quotes, so each cell is checked against how it was written.

use std::io::{self, Read};

use super::{MOST_COLUMNS, MOST_ROW_MEGABYTES, SheetRow};
use crate::base::i18n::{Message, message};

/// `text` must be UTF-8, with `\n` at the end of every line. Empty lines give no row.
pub fn rows(text: impl Read, delimiter: u8) -> impl Iterator<Item = Result<SheetRow, Message>> {
    let source = Recording {
        text,
        kept: Vec::new(),
        start: 0,
    };
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        // A database client's table, which has bars, quotes nothing.
        .quoting(delimiter != b'|')
        .from_reader(source);
    let mut record = csv::StringRecord::new();
    std::iter::from_fn(move || {
        let start = reader.position().clone();
        match reader.read_record(&mut record) {
            Ok(false) => None,
            Err(cause) => Some(Err(unreadable(start.line(), &cause))),
            Ok(true) => {
                let length = reader.position().byte() - start.byte();
                let with_gap = String::from_utf8_lossy(reader.get_mut().release(length as usize));
                let written = with_gap.trim_start_matches('\n');
                let line = start.line() + (with_gap.len() - written.len()) as u64;
                let cells = cells(&record, written.trim_end_matches('\n'), delimiter.into());
                Some(
                    cells
                        .map(|cells| SheetRow { line, cells })
                        .ok_or_else(|| unclosed(line)),
                )
            }
        }
    })
}

/// A cell that only starts with a quote, as `"Big" Tom` does, keeps its quotes.
/// `None` if such a cell has swallowed the lines below it.
fn cells(record: &csv::StringRecord, written: &str, delimiter: char) -> Option<Vec<String>> {
    let parsed = record.iter().take(MOST_COLUMNS);
    if !written.contains('"') {
        return Some(parsed.map(str::to_owned).collect());
    }
    let mut rest = written;
    let as_meant = |cell: &str| {
        let mut delimiters = rest.match_indices(delimiter);
        let end = delimiters.nth(cell.matches(delimiter).count());
        let spelling = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        rest = rest.get(spelling.len() + 1..).unwrap_or_default();
        if !spelling.starts_with('"') || is_wholly_quoted(spelling.trim_end()) {
            Some(cell.to_owned())
        } else {
            (!cell.contains('\n')).then(|| spelling.to_owned())
        }
    };
    parsed.map(as_meant).collect()
}

fn is_wholly_quoted(spelling: &str) -> bool {
    let inside = spelling
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    inside.is_some_and(|inside| !inside.replace("\"\"", "").contains('"'))
}

fn unclosed(line: u64) -> Message {
    message("problem-sheet-quote").with("line", line)
}

fn unreadable(line: u64, cause: &csv::Error) -> Message {
    match cause.kind() {
        csv::ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::FileTooLarge => unclosed(line),
        _ => message("problem-sheet-unreadable")
            .with("line", line)
            .with("cause", cause),
    }
}

/// Keeps what has been read, until it is released.
struct Recording<R> {
    text: R,
    kept: Vec<u8>,
    start: usize,
}

impl<R> Recording<R> {
    fn release(&mut self, length: usize) -> &[u8] {
        self.start += length;
        &self.kept[self.start - length..self.start]
    }
}

impl<R: Read> Read for Recording<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.kept.drain(..std::mem::take(&mut self.start));
        if self.kept.len() > MOST_ROW_MEGABYTES << 20 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let length = self.text.read(buffer)?;
        self.kept.extend_from_slice(&buffer[..length]);
        Ok(length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, delimiter: u8) -> Result<Vec<String>, String> {
        let show = |row: SheetRow| format!("{}:{}", row.line, row.cells.join("/"));
        let all = rows(text.as_bytes(), delimiter).map(|row| row.map(show));
        all.collect::<Result<_, _>>()
            .map_err(|problem| problem.to_string())
    }

    #[test]
    fn quotes_stay_unless_they_wrap_the_whole_cell() {
        assert_eq!(
            read(
                "\"Big\" Tom\t\"a\tb \"\"c\"\"\"\n\n\"two\nlines\" \t\"x\ty\" z\t\"\"\nend\n",
                b'\t'
            )
            .unwrap(),
            [
                "1:\"Big\" Tom/a\tb \"c\"",
                "3:two\nlines /\"x\ty\" z/",
                "5:end"
            ]
        );
    }

    #[test]
    fn a_quote_that_is_never_closed_names_its_line() {
        for text in ["a\n\n\"b\n", "a\n\n\"b\n\"Big\" Tom\n"] {
            assert!(
                read(text, b',').unwrap_err().starts_with("Line 3 opens"),
                "{text}"
            );
        }
    }
}
