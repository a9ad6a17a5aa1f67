//! `entrants.txt`: each entrant's number, and their chances.

use diesel::prelude::*;
use std::fmt;

use super::record::{MOST_CHANCES, Number, Version};

/// One line of the file.
#[derive(Clone, Copy, Queryable)]
pub struct Stake {
    pub number: Number,
    pub chances: i16,
}

pub fn total_chances(stakes: &[Stake]) -> u64 {
    stakes.iter().map(|stake| stake.chances as u64).sum()
}

/// The lines, if the file is in exactly its version's one form.
pub fn parse(version: Version, file: &[u8]) -> Option<Vec<Stake>> {
    let lines = str::from_utf8(file).ok()?.lines();
    let stakes: Vec<Stake> = lines.map(parse_line).collect::<Option<_>>()?;
    let ascends = stakes.is_sorted_by(|one, next| one.number < next.number);
    (ascends && to_text(version, &stakes).as_bytes() == file).then_some(stakes)
}

fn parse_line(line: &str) -> Option<Stake> {
    let (number, chances) = line.split_once(' ').unwrap_or((line, "1"));
    Some(Stake {
        number: number
            .parse()
            .ok()
            .filter(|number| *number >= 0)
            .map(Number)?,
        chances: chances
            .parse()
            .ok()
            .filter(|chances| (1..=MOST_CHANCES).contains(chances))?,
    })
}

pub fn to_text(version: Version, stakes: &[Stake]) -> String {
    let lines = fmt::from_fn(|f| {
        stakes
            .iter()
            .try_for_each(|Stake { number, chances }| match version {
                Version::OneChanceEach => writeln!(f, "{number}"),
                Version::Chances => writeln!(f, "{number} {chances}"),
            })
    });
    lines.to_string()
}
