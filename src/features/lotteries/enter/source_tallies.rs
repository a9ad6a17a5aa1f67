//! How many entrants came by each kind of link. They are counted once, at the close.

use diesel::dsl::count_star;
use diesel::prelude::*;

use crate::base::ids::LotteryId;
use crate::base::source::Source;
use crate::features::lotteries::Lottery;
use crate::features::lotteries::rows::entries::Standing;
use crate::store::sql::conditions::{Condition, anyone, unindexed};
use crate::store::sql::schema::{entries, source_tallies};
use crate::store::sql::visibility::visible_in_bulk;
use crate::store::{Sql, Tx};

pub fn of(sql: &mut Sql, lottery: &Lottery) -> QueryResult<Vec<(Source, i64)>> {
    if lottery.closed_at.is_none() {
        return count(sql, lottery.id, visible_in_bulk(entries::diner_id));
    }
    source_tallies::table
        .filter(source_tallies::lottery_id.eq(lottery.id))
        .select((source_tallies::source, source_tallies::entrants))
        .load(sql)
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
