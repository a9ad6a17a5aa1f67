//! Which lotteries make up a series.

use diesel::prelude::*;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::LotteryId;
use crate::features::lotteries::{Lottery, State};
use crate::store::sql::schema::lotteries;
use crate::store::{Sql, Tx};

pub fn join(tx: &mut Tx, id: LotteryId, series: Option<LotteryId>, week: i64) -> Result<()> {
    diesel::update(lotteries::table.find(id))
        .set((
            lotteries::series_id.eq(series),
            lotteries::series_week.eq(week),
        ))
        .execute(tx.sql)?;
    Ok(())
}

/// Whether it can still be changed or skipped.
pub fn is_changeable(lottery: &Lottery, now: Moment) -> bool {
    lottery.is_upcoming(&now) && !lottery.plan.closes_before_it_opens()
}

/// Those of its week and the later ones that have yet to open, at the places within reach, the earliest first.
/// A lottery that is in no series stands alone.
pub fn changeable_from(
    sql: &mut Sql,
    now: Moment,
    first: &Lottery,
    reach: &Reach,
) -> Result<Vec<Lottery>> {
    let mut weeks = match first.series_id {
        None => vec![first.clone()],
        Some(series) => lotteries::table
            .filter(lotteries::series_id.eq(series))
            .filter(lotteries::series_week.ge(first.series_week))
            .filter(lotteries::state.eq(State::Open))
            .order((lotteries::series_week, lotteries::host_id))
            .select(Lottery::as_select())
            .load(sql)?,
    };
    weeks.retain(|week| is_changeable(week, now) && reach.includes(week.plan.host));
    Ok(weeks)
}
