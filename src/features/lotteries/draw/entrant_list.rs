//! `entrants.txt`: fixed at the close, and stored in parts that fit any database's packet limit.

use std::fmt;

use anyhow::Context;
use diesel::prelude::*;
use sha2::{Digest, Sha256};

use super::record::{MOST_CHANCES, Number, Version};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::enter::entries;
use crate::features::lotteries::guests::list;
use crate::store::sql::schema::entrant_lists;
use crate::store::{Sql, Tx};

const LINES_PER_PART: i64 = 100_000;

/// One line of the file.
#[derive(Clone, Copy, Queryable)]
pub struct Stake {
    pub number: Number,
    pub chances: i16,
}

pub struct FixedList {
    pub entrants: i64,
    pub chances: i64,
    pub sha256: String,
}

/// Stores the guests, or the entries that stand.
pub fn fix(tx: &mut Tx, lottery: &Lottery) -> QueryResult<FixedList> {
    let (mut entrants, mut chances) = (0, 0);
    let (mut digest, mut last) = (Sha256::new(), Number(0));
    for part in 0_i64.. {
        let stakes = if lottery.plan.has_guests() {
            list::stakes_after(tx.sql, lottery.id, last, LINES_PER_PART)?
        } else {
            entries::stakes_after(tx.sql, lottery.id, DinerId(last.0), LINES_PER_PART)?
        };
        let Some(highest) = stakes.last() else { break };
        last = highest.number;
        entrants += stakes.len() as i64;
        chances += total_chances(&stakes) as i64;

        let text = to_text(lottery.plan.version(), &stakes);
        digest.update(&text);
        let row = (
            entrant_lists::lottery_id.eq(lottery.id),
            entrant_lists::part.eq(part),
            entrant_lists::ids.eq(text),
        );
        diesel::insert_into(entrant_lists::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(FixedList {
        entrants,
        chances,
        sha256: hex::encode(digest.finalize()),
    })
}

pub fn total_chances(stakes: &[Stake]) -> u64 {
    stakes.iter().map(|stake| stake.chances as u64).sum()
}

pub fn part(sql: &mut Sql, lottery: LotteryId, part: i64) -> QueryResult<Option<String>> {
    entrant_lists::table
        .find((lottery, part))
        .select(entrant_lists::ids)
        .first(sql)
        .optional()
}

pub fn load(sql: &mut Sql, lottery: &Lottery) -> Result<Vec<Stake>> {
    let mut stakes = Vec::new();
    for number in 0.. {
        let Some(text) = part(sql, lottery.id, number)? else {
            break;
        };
        stakes.extend(
            parse(lottery.plan.version(), text.as_bytes())
                .context("a stored list of entrants is damaged")?,
        );
    }
    Ok(stakes)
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

fn to_text(version: Version, stakes: &[Stake]) -> String {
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
