//! Single-use codes from the till. Each is one chance, and stays with the diner who spent it.

use diesel::prelude::*;
use serde_json::{Value, json};

use crate::base::codes;
use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::refusal::{EntryRefusal, StepRefusal};
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::{Lottery, paths};
use crate::services::audit::{self, Actor};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::visit_codes;
use crate::store::{Reader, Sql, Tx};

pub const MOST_AT_ONCE: u32 = 10_000;
const MOST_IN_A_LOTTERY: i64 = 100_000;
const ROWS_PER_INSERT: usize = 1000;

#[derive(Queryable, Selectable)]
#[diesel(table_name = visit_codes)]
pub struct VisitCode {
    /// From 1, in the order of making. It is no secret: it says which slips are printed already.
    pub number: i64,
    code: String,
    diner_id: Option<DinerId>,
}

impl VisitCode {
    pub fn code(&self) -> String {
        codes::with_dash(&self.code)
    }

    pub fn is_spent(&self) -> bool {
        self.diner_id.is_some()
    }

    /// It opens the lottery with the code filled in.
    pub fn path(&self, lottery: LotteryId) -> String {
        format!("{}?code={}", paths::lottery(lottery), self.code())
    }
}

/// Gives the number of the first new code.
pub fn issue(tx: &mut Tx, id: LotteryId, count: u32, actor: Actor) -> Result<i64> {
    let lottery = lottery::with_open_list(tx.sql, id)?;
    if !lottery.plan.takes_visit_codes() {
        return Err(StepRefusal::NoVisitCodes.into());
    }
    if lottery.is_draft() {
        return Err(StepRefusal::NotPublished.into());
    }
    let first = issued(tx.sql, id)? + 1;
    let numbers: Vec<_> = (first..first + i64::from(count)).collect();
    if first + i64::from(count) - 1 > MOST_IN_A_LOTTERY {
        return Err(Error::invalid(
            "count",
            message("problem-too-many-codes").number(MOST_IN_A_LOTTERY),
        ));
    }
    let row = |number: &i64| {
        (
            visit_codes::lottery_id.eq(id),
            visit_codes::number.eq(*number),
            visit_codes::code.eq(codes::fresh()),
        )
    };
    for numbers in numbers.chunks(ROWS_PER_INSERT) {
        let rows: Vec<_> = numbers.iter().map(row).collect();
        store_rows!(tx.sql, diesel::insert_into(visit_codes::table), rows)?;
    }
    audit::act("audit-visit-codes")
        .on_lottery(id)
        .because(&count.to_string())
        .record(tx, actor)?;
    Ok(first)
}

pub fn hand_over(tx: &mut Tx, from: LotteryId, to: LotteryId) -> QueryResult<()> {
    diesel::update(of_lottery(from))
        .set(visit_codes::lottery_id.eq(to))
        .execute(tx.sql)?;
    Ok(())
}

/// Gives how many codes the diner has spent, with this one. One of their own, typed again, changes nothing.
/// Someone who enters again with all their chances keeps a new code unspent.
pub fn spend(
    tx: &mut Tx,
    lottery: &Lottery,
    me: DinerId,
    typed: &str,
    has_entered: bool,
) -> Result<i16> {
    let mine = of_lottery(lottery.id).filter(visit_codes::diner_id.eq(me));
    let held = mine.count().get_result::<i64>(tx.sql)? as i16;
    if typed.trim().is_empty() && held > 0 {
        return Ok(held);
    }
    let this_one = || of_lottery(lottery.id).filter(visit_codes::code.eq(codes::as_stored(typed)));
    let found = this_one()
        .select(VisitCode::as_select())
        .first(tx.sql)
        .optional()?;
    let has_most = held >= lottery.plan.conditions.most_visit_codes;
    match found.ok_or(EntryRefusal::VisitCodeUnknown)?.diner_id {
        Some(owner) if owner == me => Ok(held),
        Some(_) => Err(EntryRefusal::VisitCodeSpent.into()),
        None if has_most && has_entered => Err(EntryRefusal::MostChances(held).into()),
        None if has_most => Ok(held),
        None => {
            diesel::update(this_one())
                .set(visit_codes::diner_id.eq(me))
                .execute(tx.sql)?;
            Ok(held + 1)
        }
    }
}

pub fn issued(sql: &mut Sql, id: LotteryId) -> QueryResult<i64> {
    of_lottery(id).count().get_result(sql)
}

pub fn spent(sql: &mut Sql, id: LotteryId) -> QueryResult<i64> {
    of_lottery(id)
        .filter(visit_codes::diner_id.is_not_null())
        .count()
        .get_result(sql)
}

pub fn starting_at(
    sql: &mut Sql,
    id: LotteryId,
    first: i64,
    limit: i64,
) -> QueryResult<Vec<VisitCode>> {
    let rows = of_lottery(id)
        .filter(visit_codes::number.ge(first))
        .order(visit_codes::number);
    rows.limit(limit).select(VisitCode::as_select()).load(sql)
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let theirs = visit_codes::table.filter(visit_codes::diner_id.eq(diner));
    let rows = theirs
        .select((visit_codes::lottery_id, VisitCode::as_select()))
        .load(db.sql)?;
    let to_json = |(lottery, spent): (LotteryId, VisitCode)| json!({"lottery": lottery, "code": spent.code()});
    Ok(json!({"visit_codes": rows.into_iter().map(to_json).collect::<Value>()}))
}

#[diesel::dsl::auto_type]
fn of_lottery(id: LotteryId) -> _ {
    visit_codes::table.filter(visit_codes::lottery_id.eq(id))
}
