//! What other features may know of visits. Only those that stand count.

use std::ops::RangeInclusive;

use diesel::dsl::count_star;
use diesel::prelude::*;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among, compare, unindexed};
use crate::store::sql::schema::visits;

/// For a query whose `column` names a diner: she has visited some place.
pub fn has_visited(column: &'static str) -> Condition {
    let visit = format!(
        "SELECT 1 FROM visits made WHERE made.diner_id = {column} AND made.day IS NOT NULL LIMIT 1"
    );
    Condition::new(format!("({visit}) IS NOT NULL"), Vec::new())
}

/// Those of `diners` who have ever visited the place.
pub fn visitors_among(
    sql: &mut Sql,
    place: DinerId,
    diners: &[DinerId],
) -> QueryResult<Vec<DinerId>> {
    visits::table
        .filter(among(visits::diner_id, diners))
        .filter(visits::day.is_not_null())
        .filter(unindexed(visits::place_id, "=", place.0))
        .select(visits::diner_id)
        .distinct()
        .load(sql)
}

/// How often each diner visited the place in that time, or only `diner`.
pub fn count_by_diner(
    sql: &mut Sql,
    place: DinerId,
    during: &RangeInclusive<Moment>,
    diner: Option<DinerId>,
) -> QueryResult<Vec<(DinerId, i64)>> {
    let whose = match diner {
        Some(diner) => compare(visits::diner_id, "=", diner.0).and_also(unindexed(
            visits::place_id,
            "=",
            place.0,
        )),
        None => compare(visits::place_id, "=", place.0),
    };
    visits::table
        .filter(whose)
        .filter(visits::created_at.between(during.start(), during.end()))
        .filter(visits::day.is_not_null())
        .group_by(visits::diner_id)
        .select((visits::diner_id, count_star()))
        .load(sql)
}
