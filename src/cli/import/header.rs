//! What the terminal says of a file's header.

use anyhow::{Result, bail};

use crate::base::i18n::message;
use crate::base::sheets::fields::{Fields, comparable};
use crate::base::sheets::layout::Layout;
use crate::data::import::cells::quoted;
use crate::data::import::fields::OF_RECORD;

const COLUMNS_NAMED: usize = 30;

pub fn announce(layout: &Layout) -> Result<()> {
    ensure_unambiguous(layout)?;
    for name in layout.ignored_columns() {
        println!("The column {} is ignored.", quoted(name));
    }
    Ok(())
}

fn ensure_unambiguous(layout: &Layout) -> Result<()> {
    for ignored in layout.ignored_columns().map(|name| comparable(name)) {
        if layout.places.iter().any(|(field, place)| {
            !OF_RECORD.contains(field) && comparable(&layout.header[*place]) == ignored
        }) {
            bail!("the header has two columns called {ignored}");
        }
    }
    Ok(())
}

pub fn not_understood(guess: &Layout, fields: &Fields) -> String {
    let names = guess.header.iter().take(COLUMNS_NAMED);
    let names: Vec<_> = names.map(|name| quoted(name)).collect();
    let complaint = message("import-unknown-header")
        .with("line", guess.header_line)
        .with("columns", names.join(", "));
    let flags: Vec<_> = fields
        .needed
        .iter()
        .map(|group| format!("--column {}=HEADER", group[0]))
        .collect();
    format!("{complaint} Say which is which: {}.", flags.join(" "))
}
