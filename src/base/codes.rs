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

/// How many codes there are.
pub const COUNT: i64 = (ALPHABET.len() as i64).pow(LENGTH as u32);

/// A code as a number below [`COUNT`], for a table with very many. `None` for text that is no code.
pub fn to_number(typed: &str) -> Option<i64> {
    let code = as_stored(typed);
    if code.len() != LENGTH {
        return None;
    }
    code.bytes().try_fold(0, |number, letter| {
        let digit = ALPHABET.iter().position(|known| *known == letter)?;
        Some(number * ALPHABET.len() as i64 + digit as i64)
    })
}

pub fn of_number(number: i64) -> String {
    let base = ALPHABET.len() as i64;
    let letter =
        |place: u32| char::from(ALPHABET[(number / base.pow(place)).rem_euclid(base) as usize]);
    (0..LENGTH as u32).rev().map(letter).collect()
}

/// A code as it is stored, however it was typed: in any case, with or without its dash.
pub fn as_stored(typed: &str) -> String {
    text::fold(typed)
        .to_uppercase()
        .replace(|c: char| !c.is_ascii_alphanumeric(), "")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_one_number_however_it_is_typed() {
        assert_eq!(
            [0, 31, COUNT - 1].map(of_number),
            ["2222222222", "2222222233", "ZZZZZZZZZZ"]
        );
        assert_eq!(to_number(" ２2222-22233 "), Some(31));
        assert_eq!(to_number("zzzzz zzzzz"), Some(COUNT - 1));
        assert_eq!(
            ["", "22222", "222222222O", "22222222222"].map(to_number),
            [None; 4]
        );
    }
}
