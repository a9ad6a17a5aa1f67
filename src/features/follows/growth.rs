//! When follows began: how many fans came in a span of time, and who has been one for long.

use std::ops::RangeInclusive;

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among_pairs, compare, unindexed};
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::visible_in_bulk;

pub type Period = RangeInclusive<Moment>;

/// Keeps a statement well within SQLite's limit on the depth of an expression.
const PERIODS_AT_ONCE: usize = 64;

#[derive(Default)]
pub struct Growth {
    /// Visible diners who first followed in one of the periods.
    pub gained: i64,
    /// Those of them who still do.
    pub kept: i64,
}

/// It reads the index of the account's fans once, and counts a fan once where periods overlap.
pub fn during(sql: &mut Sql, star: DinerId, periods: Vec<Period>) -> QueryResult<Growth> {
    let select = format!(
        "SELECT COUNT(*), COUNT(NULLIF(is_valid, 0)) FROM {}",
        sql.by_index("follows", "fans_of_diner")
    );
    let mut growth = Growth::default();
    for periods in merged(periods).chunks(PERIODS_AT_ONCE) {
        let (gained, kept): (i64, i64) = compare(follows::follow_diner_id, "=", star.0)
            .and_also(compare(follows::is_dated, "=", 1))
            .and_also(began_in(periods))
            .and_also(visible_in_bulk(follows::diner_id))
            .into_query::<(BigInt, BigInt)>(&select, "")
            .get_result(sql)?;
        growth.gained += gained;
        growth.kept += kept;
    }
    Ok(growth)
}

fn merged(mut periods: Vec<Period>) -> Vec<Period> {
    periods.sort_by_key(|period| *period.start());
    let mut merged: Vec<Period> = Vec::new();
    for period in periods {
        match merged.last_mut() {
            Some(last) if period.start() <= last.end() => {
                *last = *last.start()..=*last.end().max(period.end())
            }
            _ => merged.push(period),
        }
    }
    merged
}

/// Padded by repeating the periods, so that few statements are prepared.
fn began_in(periods: &[Period]) -> Condition {
    let length = periods.len().next_power_of_two();
    let padded = periods.iter().cycle().take(length);
    let ends = padded.flat_map(|period| [period.start().0, period.end().0]);
    let text = vec!["created_at BETWEEN ? AND ?"; length].join(" OR ");
    Condition::new(format!("({text})"), ends.collect())
}

/// Counts up to `most`. Follows imported with no date are not recent: they would all look new.
pub fn fans_since(sql: &mut Sql, star: DinerId, since: Moment, most: i64) -> QueryResult<usize> {
    let live = follows::table
        .filter(follows::follow_diner_id.eq(star))
        .filter(follows::is_valid.eq(true));
    let newest = live
        .filter(follows::updated_at.gt(since))
        .order(follows::updated_at.desc())
        .limit(most);
    Ok(newest
        .select(follows::is_dated)
        .load::<bool>(sql)?
        .into_iter()
        .filter(|is_dated| *is_dated)
        .count())
}

/// Those of `fans` who are known to have followed before then.
pub fn fans_from_before(
    sql: &mut Sql,
    star: DinerId,
    fans: &[DinerId],
    then: Moment,
) -> QueryResult<Vec<DinerId>> {
    let pairs: Vec<_> = fans.iter().map(|fan| (*fan, star)).collect();
    follows::table
        .filter(among_pairs(
            (follows::diner_id, follows::follow_diner_id),
            &pairs,
        ))
        .filter(unindexed(follows::updated_at, "<", then.0).and(follows::is_dated))
        .select(follows::diner_id)
        .load(sql)
}

/// Dated follows between visible diners that began in a span of time, and still stand.
pub fn count_begun(sql: &mut Sql, from: Moment, until: Moment) -> QueryResult<i64> {
    // SQLite would rather skip through another index, once for every diner.
    let select = format!(
        "SELECT COUNT(*) FROM {}",
        sql.by_index("follows", "follows_by_time")
    );
    compare(follows::updated_at, ">=", from.0)
        .and_also(compare(follows::updated_at, "<", until.0))
        .and_also(Condition::new(
            "is_dated AND is_valid = 1".to_owned(),
            Vec::new(),
        ))
        .and_also(visible_in_bulk(follows::diner_id))
        .and_also(visible_in_bulk(follows::follow_diner_id))
        .into_query::<BigInt>(&select, "")
        .get_result(sql)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn periods_that_overlap_become_one() {
        let period = |(start, end)| Moment(start)..=Moment(end);
        let periods = [(20, 30), (1, 9), (2, 3), (9, 12)].map(period);
        assert_eq!(merged(periods.to_vec()), [(1, 12), (20, 30)].map(period));
    }
}
