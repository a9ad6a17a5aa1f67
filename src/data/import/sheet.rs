//! A file or standard input, copied to a temporary file of plain UTF-8 lines that can be read twice.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

const MAX_LINE_MEGABYTES: u64 = 16;
const GZIP: &[u8] = &[0x1f, 0x8b];

pub fn spool(path: &Path, encoding: Option<&'static Encoding>) -> Result<File> {
    let input: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path)?)
    };
    let mut input = BufReader::new(input);
    let bytes: Box<dyn Read> = if input.fill_buf()?.starts_with(GZIP) {
        Box::new(MultiGzDecoder::new(input))
    } else {
        Box::new(input)
    };
    let decoder = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);

    let (mut text, mut spool) = (
        BufReader::new(decoder),
        BufWriter::new(tempfile::tempfile()?),
    );
    let mut line = Vec::new();
    for number in 1_u64.. {
        line.clear();
        match (&mut text)
            .take(MAX_LINE_MEGABYTES << 20)
            .read_until(b'\n', &mut line)?
        {
            0 => break,
            length => ensure!(
                (length as u64) < MAX_LINE_MEGABYTES << 20,
                "line {number} is over {MAX_LINE_MEGABYTES} MB"
            ),
        }
        let Some(line) = str::from_utf8(&line)
            .ok()
            .filter(|line| encoding.is_none() || !line.contains('\u{fffd}'))
        else {
            bail!(
                "line {number} is not {} text. Name the file's encoding with --encoding, such as GBK or windows-1252; \
                 save a workbook as CSV first",
                encoding.map_or("UTF-8", Encoding::name)
            );
        };
        line.trim_end_matches(['\r', '\n'])
            .split('\r')
            .try_for_each(|line| writeln!(spool, "{line}"))?;
    }
    Ok(spool.into_inner()?)
}
