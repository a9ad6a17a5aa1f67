//! Follows with no header: who follows, whom, and perhaps a weight.

use std::collections::BTreeMap;

use super::cells;
use crate::base::sheets::SheetRow;
use crate::base::sheets::layout::{Layout, filled, is_remark};
use crate::base::sheets::sheet::Opening;

/// A field that only these lists have.
pub const WEIGHT: &str = "weight";
/// So many rows that count 1, 2, 3 are a table's own ids, and no coincidence.
const ROW_NUMBERS_SEEN: usize = 10;

pub struct EdgeList {
    pub layout: Layout,
    /// Unless these are ids or name diners, they are a header that was not understood.
    pub first_pair: [String; 2],
    pub title_lines: Vec<u64>,
    /// KONECT's `% sym`: each row stands for a follow in each direction.
    pub is_symmetric: bool,
}

impl EdgeList {
    pub fn find(openings: &[Opening]) -> Option<Self> {
        openings.iter().find_map(Self::in_opening)
    }

    fn in_opening(opening: &Opening) -> Option<Self> {
        let konect_format = opening
            .rows
            .first()
            .map(words)
            .filter(|first| first.first() == Some(&"%"));
        let is_konect = konect_format
            .as_ref()
            .is_some_and(|format| matches!(format.get(1), Some(&("sym" | "asym"))));
        let (mut rows, mut title_lines) = (Vec::new(), Vec::new());
        for row in opening
            .rows
            .iter()
            .filter(|row| filled(row) > 0 && !is_comment(row))
        {
            let is_title = rows.is_empty()
                && filled(row) == 1
                && words(row).len() != 2
                && !starts_with_id(row);
            if is_title {
                title_lines.push(row.line);
            } else {
                rows.push(row);
            }
        }
        let first = words(rows.first()?);
        let fields: &[&str] = match first.len() {
            2 => &["diner_id", "follow_diner_id"],
            3 if !are_numbered(&rows) => &["diner_id", "follow_diner_id", WEIGHT],
            4 if is_konect => &["diner_id", "follow_diner_id", WEIGHT, "create_date"],
            _ => return None,
        };
        let is_one_cell =
            |word: &&str| cells::id(word).is_some() || !word.contains([',', ';', '|']);
        if !first.iter().all(is_one_cell)
            || first[2..].iter().any(|cell| cell.parse::<f64>().is_err())
        {
            return None;
        }
        Some(Self {
            layout: Layout {
                delimiter: opening.delimiter,
                header_line: rows[0].line - 1,
                header: Vec::new(),
                width: fields.len(),
                places: BTreeMap::from_iter(fields.iter().copied().zip(0..)),
            },
            first_pair: [first[0].to_owned(), first[1].to_owned()],
            title_lines,
            is_symmetric: konect_format.is_some_and(|format| format.get(1) == Some(&"sym")),
        })
    }
}

/// No id or handle has a space in it, and such files mix spaces with tabs.
pub fn words(row: &SheetRow) -> Vec<&str> {
    row.cells
        .iter()
        .flat_map(|cell| cell.split_whitespace())
        .collect()
}

/// `#N/A,2` is a bad row, and must be reported.
pub fn is_comment(row: &SheetRow) -> bool {
    is_remark(row) && !row.cells[0].starts_with("#N/A")
}

fn starts_with_id(row: &SheetRow) -> bool {
    words(row).first().is_some_and(|word| {
        word.starts_with(|c: char| c.is_ascii_digit()) && !word.contains(char::is_alphabetic)
    })
}

fn are_numbered(rows: &[&SheetRow]) -> bool {
    let number = |row: &&SheetRow| words(row).first()?.parse::<u64>().ok();
    let numbers: Vec<_> = rows.iter().map_while(number).collect();
    let weights_differ = rows
        .iter()
        .any(|row| words(row).get(2) != words(rows[0]).get(2));
    numbers.len() >= ROW_NUMBERS_SEEN
        && numbers.is_sorted_by(|one, next| one < next)
        && weights_differ
}
