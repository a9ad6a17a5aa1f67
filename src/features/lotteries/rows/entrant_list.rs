//! `entrants.txt`: fixed at the close, and stored in parts that fit any database's packet limit.

use anyhow::Context;
use diesel::prelude::*;
use sha2::{Digest, Sha256};

use super::{entries, guest_list};
use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::proof::stakes::{Stake, parse, to_text, total_chances};
use crate::store::sql::schema::entrant_lists;
use crate::store::{Sql, Tx};

const LINES_PER_PART: i64 = 100_000;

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
            guest_list::stakes_after(tx.sql, lottery.id, last, LINES_PER_PART)?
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
