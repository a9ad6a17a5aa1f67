//! Revealed wins and their claim codes. A hidden winner has no row here, so no query can leak one.

use diesel::dsl::{max, not};
use diesel::prelude::*;
use diesel::sql_types::{BigInt, Nullable};

use super::lottery;
use crate::base::caller::Reach;
use crate::base::clock::{Moment, days};
use crate::base::codes;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::{DinerId, LotteryId};
use crate::features::lotteries::Lottery;
use crate::features::lotteries::proof::record::Number;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::vouchers::claim::{self, Claim};
use crate::store::sql::conditions::{Fragment, among, unindexed};
use crate::store::sql::dialect::store_rows;
use crate::store::sql::schema::awards;
use crate::store::sql::schema::lotteries;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

#[derive(Clone, Queryable, Selectable)]
#[diesel(table_name = awards)]
pub struct Award {
    pub id: i64,
    pub lottery_id: LotteryId,
    #[diesel(deserialize_as = i64)]
    pub prize: usize,
    /// An award has either this or a guest's number.
    pub diner_id: Option<DinerId>,
    guest_number: Option<Number>,
    code: String,
    /// False once the winner is replaced or the lottery cancelled.
    pub is_held: bool,
    pub created_at: Moment,
    pub deadline: Moment,
    pub claimed_at: Option<Moment>,
    pub claimed_by: Option<DinerId>,
}

impl Award {
    pub fn number(&self) -> Number {
        self.guest_number
            .or(self.diner_id.map(Number::from))
            .unwrap_or(Number(0))
    }

    pub fn code(&self) -> String {
        codes::with_dash(&self.code)
    }

    pub fn receipt(&self) -> Option<String> {
        Some(claim::receipt(&self.code, self.claimed_at?))
    }

    pub fn claim(&self, now: Moment) -> Claim {
        Claim::of(self.claimed_at, !self.is_held, self.deadline, now)
    }
}

/// A prize has at most a thousand winners, which fit in one statement.
pub fn grant(tx: &mut Tx, lottery: &Lottery, prize: usize, winners: &[Number]) -> Result<()> {
    let (now, deadline) = (tx.now, tx.now + days(lottery.plan.claim_days.into()));
    let row = |winner: &Number| {
        let diner = lottery.diner_with(*winner);
        (
            (
                awards::lottery_id.eq(lottery.id),
                awards::prize.eq(prize as i64),
            ),
            (
                awards::diner_id.eq(diner),
                awards::guest_number.eq(diner.is_none().then_some(*winner)),
            ),
            (awards::code.eq(codes::fresh()), awards::is_held.eq(true)),
            (awards::created_at.eq(now), awards::deadline.eq(deadline)),
        )
    };
    let newest = awards::table.select(max(awards::id));
    let last_id = newest.first::<Option<i64>>(tx.sql)?.unwrap_or(0);
    let rows: Vec<_> = winners.iter().map(row).collect();
    store_rows!(tx.sql, diesel::insert_into(awards::table), rows)?;

    if lottery.plan.has_guests() {
        return Ok(());
    }
    let granted: Vec<(i64, DinerId)> = awards::table
        .filter(awards::id.gt(last_id))
        .order(awards::id)
        .select((awards::id, awards::diner_id.assume_not_null()))
        .load(tx.sql)?;
    let to_event = |(award, diner)| Event::Awarded {
        award,
        lottery: lottery.id,
        diner,
    };
    let events: Vec<_> = granted.into_iter().map(to_event).collect();
    tx.announce(&events)
}

pub fn take_back(tx: &mut Tx, lottery: LotteryId, prize: usize, winner: Number) -> Result<()> {
    let theirs = unclaimed(lottery)
        .filter(awards::prize.eq(prize as i64))
        .filter(
            awards::diner_id
                .eq(winner)
                .or(awards::guest_number.eq(winner)),
        );
    let changed = diesel::update(theirs)
        .set(awards::is_held.eq(false))
        .execute(tx.sql)?;
    if changed == 0 {
        return Err(StepRefusal::AlreadyClaimed.into());
    }
    Ok(())
}

pub fn void_unclaimed(tx: &mut Tx, lottery: LotteryId) -> QueryResult<()> {
    diesel::update(unclaimed(lottery))
        .set(awards::is_held.eq(false))
        .execute(tx.sql)
        .map(drop)
}

#[diesel::dsl::auto_type]
fn unclaimed(lottery: LotteryId) -> _ {
    awards::table
        .filter(awards::lottery_id.eq(lottery))
        .filter(awards::claimed_at.is_null())
}

pub fn get(sql: &mut Sql, id: i64) -> QueryResult<Award> {
    awards::table.find(id).select(Award::as_select()).first(sql)
}

pub fn with_code(sql: &mut Sql, typed: &str) -> QueryResult<Option<Award>> {
    awards::table
        .filter(awards::code.eq(codes::as_stored(typed)))
        .select(Award::as_select())
        .first(sql)
        .optional()
}

/// In the order in which they were won, those that were taken back included.
pub fn all_in(sql: &mut Sql, lottery: LotteryId) -> QueryResult<Vec<Award>> {
    let all = awards::table.filter(awards::lottery_id.eq(lottery));
    all.order((awards::prize, awards::id))
        .select(Award::as_select())
        .load(sql)
}

pub fn of_prize(sql: &mut Sql, lottery: LotteryId, prize: usize) -> QueryResult<Vec<Award>> {
    let all = awards::table
        .filter(awards::lottery_id.eq(lottery))
        .filter(awards::prize.eq(prize as i64));
    all.select(Award::as_select()).load(sql)
}

/// Guests' awards that are held, and whose deadline is after `since`. The newest come first.
pub fn of_guests(sql: &mut Sql, since: Moment) -> QueryResult<Vec<Award>> {
    let held = awards::table
        .filter(awards::diner_id.is_null())
        .filter(awards::is_held);
    held.filter(awards::deadline.gt(since))
        .order(awards::id.desc())
        .select(Award::as_select())
        .load(sql)
}

pub fn held_in(sql: &mut Sql, lottery: LotteryId) -> QueryResult<Vec<Award>> {
    Ok(all_in(sql, lottery)?
        .into_iter()
        .filter(|award| award.is_held)
        .collect())
}

/// What a diner was ever awarded in these lotteries.
pub fn of_diner_in(
    sql: &mut Sql,
    diner: DinerId,
    lotteries: &[LotteryId],
) -> QueryResult<Vec<Award>> {
    let theirs = awards::table
        .filter(awards::diner_id.eq(diner))
        .filter(among(awards::lottery_id, lotteries));
    theirs
        .order(awards::prize)
        .select(Award::as_select())
        .load(sql)
}

/// Those of `diners` who were ever awarded anything in the lottery.
pub fn winners_among(
    sql: &mut Sql,
    lottery: LotteryId,
    diners: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    awards::table
        .filter(among(awards::diner_id, diners))
        .filter(unindexed(awards::lottery_id, "=", lottery.0))
        .select(awards::diner_id.assume_not_null())
        .load(sql)
}

/// Uncollected prizes whose deadline has passed, or whose winner is suspended or deleted, counted by lottery.
pub fn stranded(db: &mut Reader, reach: &Reach) -> QueryResult<Vec<(LotteryId, i64)>> {
    let waiting = awards::table
        .filter(awards::is_held)
        .filter(awards::claimed_at.is_null());
    let is_gone = awards::diner_id
        .is_not_null()
        .and(not(visible(awards::diner_id)));
    let hosted = lotteries::table
        .filter(lottery::hosted_within(reach))
        .select(lotteries::id);
    let stranded = waiting
        .filter(awards::deadline.le(db.now).or(is_gone))
        .filter(awards::lottery_id.eq_any(hosted));
    let counts = stranded
        .group_by(awards::lottery_id)
        .select((awards::lottery_id, diesel::dsl::count_star()));
    counts
        .order(awards::lottery_id.desc())
        .limit(20)
        .load(db.sql)
}

/// For a query on `diners`: a lottery in which they have a prize to collect.
pub fn waiting_in(now: Moment) -> Fragment<Nullable<BigInt>> {
    let waiting =
        "awards.diner_id = diners.id AND is_held = 1 AND claimed_at IS NULL AND deadline > ?";
    Fragment::new(
        format!("(SELECT lottery_id FROM awards WHERE {waiting} LIMIT 1)"),
        vec![now.0],
    )
}
