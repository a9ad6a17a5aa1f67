//! The codes that people read aloud and type: to claim a prize, or to show a visit.

use rand::seq::IndexedRandom;

use super::text;

/// No letter that could be misread as a digit. Ten of them make 49 bits.
const ALPHABET: &[u8] = b"23456789ABCDEFGHJKMNPQRSTVWXYZ";
const LENGTH: usize = 10;

pub fn fresh() -> String {
    (0..LENGTH)
        .filter_map(|_| ALPHABET.choose(&mut rand::rng()).copied().map(char::from))
        .collect()
}

pub fn with_dash(code: &str) -> String {
    let (left, right) = code.split_at(LENGTH / 2);
    format!("{left}-{right}")
}

/// A code as it is stored, however it was typed: in any case, with or without its dash.
pub fn as_stored(typed: &str) -> String {
    text::fold(typed)
        .to_uppercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "")
}
