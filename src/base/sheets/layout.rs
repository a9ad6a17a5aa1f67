//! Finds a sheet's header, and which of its columns holds each field.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;

use super::SheetRow;
use super::fields::{Field, Fields};
use super::sheet::Opening;
use crate::base::i18n::message;

pub struct Layout {
    pub delimiter: char,
    /// The rows start below this line.
    pub header_line: u64,
    /// Empty for a file with no header.
    pub header: Vec<String>,
    pub width: usize,
    /// The column of each field that the file has.
    pub places: BTreeMap<&'static str, usize>,
}

/// The user's word that a field is under this header, or, if that is empty, under none.
pub struct Choice {
    pub field: &'static str,
    pub header: String,
}

impl Layout {
    /// The header is the row that names the most fields, since a title may well name one.
    pub fn find(openings: &[Opening], fields: &Fields, choices: &[Choice]) -> Option<Self> {
        let known: Vec<_> = fields
            .all
            .iter()
            .map(|field| Known::new(fields, field, choices))
            .collect();
        let mut candidates = Vec::new();
        for opening in openings {
            for (position, row) in opening.rows.iter().enumerate() {
                let layout = Self::under(opening.delimiter, row, fields, &known);
                let has_choices = choices
                    .iter()
                    .all(|choice| choice.header.is_empty() || layout.has(choice.field));
                let is_convincing = layout.places.len() > 1
                    || layout.is_sure(fields)
                    || heads_a_table(&opening.rows, position);
                if has_choices && layout.has_enough_of(fields) && is_convincing {
                    candidates.push(layout);
                }
            }
        }
        // Below a sure header, a fuller one heads a second list.
        let sure = candidates.iter().filter(|layout| layout.is_sure(fields));
        let last_line = sure
            .map(|layout| layout.header_line)
            .min()
            .unwrap_or(u64::MAX);
        candidates
            .into_iter()
            .filter(|layout| layout.header_line <= last_line)
            .min_by_key(|layout| (Reverse(layout.places.len()), layout.width))
    }

    /// For a sheet in which [`Self::find`] finds nothing: the first row that is about as full as any.
    pub fn guess(openings: &[Opening], fields: &Fields) -> Result<Self> {
        let known: Vec<_> = fields
            .all
            .iter()
            .map(|field| Known::new(fields, field, &[]))
            .collect();
        let cells_in = |opening: &Opening| opening.rows.iter().map(filled).sum::<usize>();
        let cut_by_signs = openings
            .iter()
            .filter(|opening| opening.delimiter.is_ascii() && opening.delimiter != ' ');
        let best = cut_by_signs.min_by_key(|opening| Reverse(cells_in(opening)));
        let header = best.and_then(|opening| {
            let rows = || opening.rows.iter().filter(|row| !is_remark(row));
            let fullest = rows().map(filled).max()?;
            let row = rows().find(|row| 2 * filled(row) > fullest)?;
            Some(Self::under(opening.delimiter, row, fields, &known))
        });
        Ok(header.ok_or(message("import-empty"))?)
    }

    fn under(delimiter: char, row: &SheetRow, fields: &Fields, known: &[Known]) -> Self {
        let mut header = row.cells.clone();
        header.retain(|name| delimiter != ' ' || !matches!(name.as_str(), "#" | "%"));
        let names: Vec<_> = header.iter().map(|name| (fields.spelling)(name)).collect();
        let mut places = BTreeMap::new();
        for field in known {
            let is_free =
                |place: &usize| field.is_chosen || !places.values().any(|taken| taken == place);
            let place_of = |header| names.iter().position(|name| name == header).filter(is_free);
            if let Some(place) = field.headers.iter().find_map(place_of) {
                places.insert(field.name, place);
            }
        }
        // Beside a surname's column, these words mean the given name.
        if places.contains_key("last_name")
            && !places.contains_key("first_name")
            && let Some(&place) = places.get("name")
            && ["name", "名字"].contains(&names[place].as_str())
        {
            places.remove("name");
            places.insert("first_name", place);
        }
        Self {
            delimiter,
            header_line: row.line,
            width: header.len(),
            header,
            places,
        }
    }

    fn is_sure(&self, fields: &Fields) -> bool {
        self.places
            .values()
            .any(|place| fields.is_sure(&self.header[*place]))
    }

    /// Goes by the columns that the user has chosen, and not by the header.
    pub fn rematch(
        &mut self,
        fields: &Fields,
        chosen: &BTreeMap<String, usize>,
        has_no_header: bool,
    ) {
        let placed = |field: &Field| Some((field.name, *chosen.get(field.name)?));
        self.places = fields.all.iter().filter_map(placed).collect();
        if has_no_header {
            self.header_line -= 1;
            self.header.fill(String::new());
        }
    }

    pub fn has(&self, field: &str) -> bool {
        self.places.contains_key(field)
    }

    pub fn has_enough_of(&self, fields: &Fields) -> bool {
        fields
            .needed
            .iter()
            .all(|group| group.iter().any(|field| self.has(field)))
    }

    pub fn ignored_columns(&self) -> impl Iterator<Item = &String> {
        let is_ignored = |place: usize| !self.places.values().any(|taken| *taken == place);
        let columns = self.header.iter().enumerate();
        columns
            .filter(move |(place, name)| is_ignored(*place) && !name.is_empty())
            .map(|(_, name)| name)
    }
}

/// A field, with the headers to look for.
struct Known {
    name: &'static str,
    headers: Vec<String>,
    is_chosen: bool,
}

impl Known {
    fn new(fields: &Fields, field: &Field, choices: &[Choice]) -> Self {
        let choice = choices.iter().rfind(|choice| choice.field == field.name);
        let chosen = |header: &String| {
            choices
                .iter()
                .any(|choice| (fields.spelling)(&choice.header) == *header)
        };
        let headers = match choice {
            Some(choice) if choice.header.is_empty() => Vec::new(),
            Some(choice) => vec![(fields.spelling)(&choice.header)],
            None => fields
                .headers_of(field)
                .filter(|header| !chosen(header))
                .collect(),
        };
        Self {
            name: field.name,
            headers,
            is_chosen: choice.is_some(),
        }
    }
}

/// One known word may be a title's, or a cell's. A header has only emptier rows above it, and rows of its width below.
fn heads_a_table(rows: &[SheetRow], position: usize) -> bool {
    let (header, is_row) = (&rows[position], |row: &&SheetRow| {
        !is_remark(row) && filled(row) > 0
    });
    let is_first = rows[..position]
        .iter()
        .filter(is_row)
        .all(|above| filled(above) < filled(header).max(2));
    let below: Vec<_> = rows[position + 1..].iter().filter(is_row).collect();
    let overflowing = below.iter().filter(|row| filled(row) > header.cells.len());
    let is_sentence =
        filled(header) > 1 && !below.is_empty() && below.iter().all(|row| row.cells.len() == 1);
    is_first && !is_sentence && 2 * overflowing.count() <= below.len()
}

pub fn filled(row: &SheetRow) -> usize {
    row.cells.iter().filter(|cell| !cell.is_empty()).count()
}

/// A comment, or the rules and the last line of a database client's table.
pub fn is_remark(row: &SheetRow) -> bool {
    let first = row.cells.first().map_or("", String::as_str);
    first.starts_with(['#', '%'])
        || first.starts_with("+-")
        || first.starts_with("```")
        || first.contains(" in set (")
}
