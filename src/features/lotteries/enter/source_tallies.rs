//! How many entrants came by each kind of link. They are counted once, at the close.

use diesel::dsl::count_star;
use diesel::prelude::*;

use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::ids::{DinerId, LotteryId};
use crate::base::source::Source;
use crate::features::lotteries::rows::entries::Standing;
use crate::features::lotteries::rows::lottery;
use crate::features::lotteries::{Lottery, State};
use crate::store::sql::conditions::{Condition, anyone, unindexed};
use crate::store::sql::schema::{entries, lotteries, source_tallies};
use crate::store::sql::visibility::visible_in_bulk;
use crate::store::{Reader, Sql, Tx};

pub fn of(sql: &mut Sql, lottery: &Lottery) -> QueryResult<Vec<(Source, i64)>> {
    if lottery.closed_at.is_none() {
        return count(sql, lottery.id, visible_in_bulk(entries::diner_id));
    }
    source_tallies::table
        .filter(source_tallies::lottery_id.eq(lottery.id))
        .select((source_tallies::source, source_tallies::entrants))
        .load(sql)
}

/// One lottery's entrants by one link.
#[derive(Queryable)]
pub struct Turnout {
    pub host: DinerId,
    /// When it closed, or now.
    pub at: Moment,
    pub source: Source,
    pub entrants: i64,
}

/// Of the lotteries that are open, and those that closed in that time.
pub fn turnouts(
    db: &mut Reader,
    reach: &Reach,
    from: Moment,
    until: Moment,
) -> QueryResult<Vec<Turnout>> {
    let mut turnouts: Vec<Turnout> = lotteries::table
        .inner_join(source_tallies::table)
        .filter(lottery::hosted_within(reach))
        .filter(lotteries::closed_at.between(from, until))
        .select((
            lotteries::host_id,
            lotteries::closed_at.assume_not_null(),
            source_tallies::source,
            source_tallies::entrants,
        ))
        .load(db.sql)?;
    let open: Vec<(LotteryId, DinerId)> = lotteries::table
        .filter(lotteries::state.eq(State::Open))
        .filter(lotteries::opens_at.is_null())
        .filter(lottery::hosted_within(reach))
        .select((lotteries::id, lotteries::host_id))
        .load(db.sql)?;
    for (id, host) in open {
        for (source, entrants) in count(db.sql, id, visible_in_bulk(entries::diner_id))? {
            turnouts.push(Turnout {
                host,
                at: db.now,
                source,
                entrants,
            });
        }
    }
    Ok(turnouts)
}

/// Call it once the ineligible have been left out.
pub fn fix(tx: &mut Tx, id: LotteryId) -> QueryResult<()> {
    for (source, entrants) in count(tx.sql, id, anyone())? {
        let row = (
            source_tallies::lottery_id.eq(id),
            source_tallies::source.eq(source),
            source_tallies::entrants.eq(entrants),
        );
        diesel::insert_into(source_tallies::table)
            .values(row)
            .execute(tx.sql)?;
    }
    Ok(())
}

fn count(sql: &mut Sql, id: LotteryId, is_counted: Condition) -> QueryResult<Vec<(Source, i64)>> {
    entries::table
        .filter(entries::lottery_id.eq(id))
        .filter(unindexed(entries::standing, "=", Standing::Stands as i64))
        .filter(is_counted)
        .group_by(entries::source)
        .select((entries::source, count_star()))
        .load(sql)
}
