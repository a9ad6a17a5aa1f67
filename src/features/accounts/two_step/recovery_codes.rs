//! Codes that each stand in once for a lost phone. Only their digests are stored.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::schema::recovery_codes;
use crate::store::{Sql, Tx};

const COUNT: usize = 10;

/// They come from one secret, so that the next page can show them although nothing keeps them.
fn from_seed(seed: &str) -> Vec<String> {
    let code = |number: usize| {
        let digits = secrets::sha(format!("{seed}:{number}"));
        [0, 4, 8, 12, 16]
            .map(|start| &digits[start..start + 4])
            .join("-")
    };
    (0..COUNT).map(code).collect()
}

pub fn unspent_from(sql: &mut Sql, diner: DinerId, seed: &str) -> QueryResult<Vec<String>> {
    let theirs = recovery_codes::table.filter(recovery_codes::diner_id.eq(diner));
    let stored: Vec<String> = theirs.select(recovery_codes::digest).load(sql)?;
    let mut codes = from_seed(seed);
    codes.retain(|code| stored.contains(&digest(&code.replace('-', ""))));
    Ok(codes)
}

pub fn replace(tx: &mut Tx, diner: DinerId, seed: &str) -> Result<()> {
    erase(tx, diner)?;
    for code in from_seed(seed) {
        let row = (
            recovery_codes::diner_id.eq(diner),
            recovery_codes::digest.eq(digest(&code.replace('-', ""))),
        );
        diesel::insert_into(recovery_codes::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(())
}

/// Says whether `digits` are those of an unused code.
pub(super) fn spend(tx: &mut Tx, diner: DinerId, digits: &str) -> QueryResult<bool> {
    Ok(diesel::delete(recovery_codes::table.find((diner, digest(digits)))).execute(tx.sql)? > 0)
}

pub fn left(sql: &mut Sql, diner: DinerId) -> QueryResult<i64> {
    recovery_codes::table
        .filter(recovery_codes::diner_id.eq(diner))
        .count()
        .get_result(sql)
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(recovery_codes::table.filter(recovery_codes::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}

fn digest(digits: &str) -> String {
    secrets::sha(digits)
}
