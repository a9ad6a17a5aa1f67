//! Looking through a table for rows that hold some words, a chunk at a time, so that a search can stop when time is up.

mod chunk;
mod trigrams;

pub use self::chunk::Chunk;
pub use self::trigrams::Trigrams;

/// A pattern for `LIKE`, with `!` as its escape.
pub fn anywhere(text: &str) -> String {
    format!(
        "%{}%",
        text.replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_")
    )
}
