//! One entry for each confirmed address. Its digest is kept until the close, so changing it frees nothing.

use diesel::dsl::exists;
use diesel::prelude::*;

use crate::base::ids::{DinerId, LotteryId};
use crate::base::secrets;
use crate::features::accounts::{Diner, email};
use crate::features::lotteries::refusal::EntryRefusal;
use crate::store::sql::schema::entry_addresses;
use crate::store::{Sql, Tx};

pub fn obstacle(
    sql: &mut Sql,
    lottery: LotteryId,
    diner: &Diner,
) -> QueryResult<Option<EntryRefusal>> {
    if has_one(sql, lottery, diner.id())? {
        return Ok(None);
    }
    let Some(address) = &diner.email else {
        return Ok(Some(EntryRefusal::NeedsEmail));
    };
    let used = entry_addresses::table.find((lottery, digest(lottery, address)));
    if diesel::select(exists(used)).get_result(sql)? {
        return Ok(Some(EntryRefusal::AddressUsed));
    }
    Ok(None)
}

pub fn keep(tx: &mut Tx, lottery: LotteryId, diner: &Diner) -> QueryResult<()> {
    if let Some(address) = &diner.email
        && !has_one(tx.sql, lottery, diner.id())?
    {
        let row = (
            entry_addresses::lottery_id.eq(lottery),
            entry_addresses::digest.eq(digest(lottery, address)),
            entry_addresses::diner_id.eq(diner.id()),
        );
        diesel::insert_into(entry_addresses::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(())
}

pub fn forget(tx: &mut Tx, lottery: LotteryId) -> QueryResult<()> {
    let all = entry_addresses::table.filter(entry_addresses::lottery_id.eq(lottery));
    diesel::delete(all).execute(tx.sql).map(drop)
}

fn has_one(sql: &mut Sql, lottery: LotteryId, diner: DinerId) -> QueryResult<bool> {
    let theirs = entry_addresses::table.filter(entry_addresses::diner_id.eq(diner));
    diesel::select(exists(
        theirs.filter(entry_addresses::lottery_id.eq(lottery)),
    ))
    .get_result(sql)
}

fn digest(lottery: LotteryId, address: &str) -> String {
    secrets::sha(format!("{lottery}:{}", email::mailbox(address)))
}
