//! The follow that a lottery requires, and the entries that were made while nobody could meet it.

use diesel::prelude::*;

use crate::base::error::Result;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Diner, diner};
use crate::features::lotteries::Lottery;
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::follow_waivers;
use crate::store::{Sql, Tx};

/// The condition lapses while that diner is suspended or deleted, since nobody could meet it.
pub fn required_follow(sql: &mut Sql, lottery: &Lottery) -> QueryResult<Option<DinerSummary>> {
    let star = lottery
        .plan
        .conditions
        .must_follow
        .map(|id| diner::get(sql, id))
        .transpose()?;
    Ok(star.filter(Diner::is_active).map(|star| star.summary))
}

/// An entry that is made while the condition has lapsed stays free of it, also once that diner is restored.
pub fn waive_if_lapsed(tx: &mut Tx, lottery: &Lottery, diners: &[DinerId]) -> QueryResult<()> {
    if lottery.plan.conditions.must_follow.is_some() && required_follow(tx.sql, lottery)?.is_none()
    {
        let rows: Vec<_> = diners
            .iter()
            .map(|diner| {
                (
                    follow_waivers::lottery_id.eq(lottery.id),
                    follow_waivers::diner_id.eq(*diner),
                )
            })
            .collect();
        store_rows!(tx.sql, diesel::insert_into(follow_waivers::table), rows)?;
    }
    Ok(())
}

/// For a query whose `column` names a diner.
pub fn has_one(column: &'static str, lottery: LotteryId) -> Condition {
    Condition::new(
        format!(
            "EXISTS (SELECT 1 FROM follow_waivers waiver WHERE waiver.lottery_id = ? AND waiver.diner_id = {column})"
        ),
        vec![lottery.0],
    )
}

pub fn waived_among(
    sql: &mut Sql,
    lottery: LotteryId,
    diners: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    let waivers = follow_waivers::table.filter(follow_waivers::lottery_id.eq(lottery));
    waivers
        .filter(among(follow_waivers::diner_id, diners))
        .select(follow_waivers::diner_id)
        .load(sql)
}

pub fn end(tx: &mut Tx, lottery: LotteryId, diner: DinerId) -> QueryResult<()> {
    diesel::delete(follow_waivers::table.find((lottery, diner))).execute(tx.sql)?;
    Ok(())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(follow_waivers::table.filter(follow_waivers::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}
