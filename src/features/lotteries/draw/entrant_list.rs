//! `entrants.txt`: fixed at the close, and stored in parts that fit any database's packet limit.

use anyhow::Context;
use diesel::prelude::*;
use sha2::{Digest, Sha256};

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::enter::entries;
use crate::store::sql::schema::entrant_lists;
use crate::store::{Sql, Tx};

const IDS_PER_PART: i64 = 100_000;

/// Stores the entries that stand. Gives their number and the file's digest.
pub fn fix(tx: &mut Tx, lottery: LotteryId) -> QueryResult<(i64, String)> {
    let (mut count, mut digest, mut last) = (0, Sha256::new(), DinerId(0));
    for part in 0_i64.. {
        let ids = entries::standing_after(tx.sql, lottery, last, IDS_PER_PART)?;
        let Some(&highest) = ids.last() else { break };
        let text = to_text(&ids);
        digest.update(&text);
        let row = (
            entrant_lists::lottery_id.eq(lottery),
            entrant_lists::part.eq(part),
            entrant_lists::ids.eq(text),
        );
        diesel::insert_into(entrant_lists::table)
            .values(row)
            .execute(tx.sql)?;
        (count, last) = (count + ids.len() as i64, highest);
    }
    Ok((count, hex::encode(digest.finalize())))
}

pub fn part(sql: &mut Sql, lottery: LotteryId, part: i64) -> QueryResult<Option<String>> {
    entrant_lists::table
        .find((lottery, part))
        .select(entrant_lists::ids)
        .first(sql)
        .optional()
}

pub fn load(sql: &mut Sql, lottery: LotteryId) -> Result<Vec<DinerId>> {
    let mut ids = Vec::new();
    for number in 0.. {
        let Some(text) = part(sql, lottery, number)? else {
            break;
        };
        ids.extend(parse(text.as_bytes()).context("a stored list of entrants is damaged")?);
    }
    Ok(ids)
}

/// The ids, if the file is in exactly its one form.
pub fn parse(file: &[u8]) -> Option<Vec<DinerId>> {
    let ids = str::from_utf8(file)
        .ok()?
        .lines()
        .map(|line| line.parse().ok().filter(|id| *id >= 0).map(DinerId));
    let ids: Vec<DinerId> = ids.collect::<Option<_>>()?;
    (ids.is_sorted_by(|one, next| one < next) && to_text(&ids).as_bytes() == file).then_some(ids)
}

fn to_text(ids: &[DinerId]) -> String {
    ids.iter().map(|id| id.to_string() + "\n").collect()
}
