//! When follows began: how many fans came in a span of time, and who has been one for long.

use std::collections::HashMap;
use std::ops::RangeInclusive;

use diesel::prelude::*;
use diesel::sql_types::BigInt;

use crate::base::clock::Moment;
use crate::base::ids::DinerId;
use crate::store::Sql;
use crate::store::sql::conditions::{Condition, among, among_pairs, compare, unindexed};
use crate::store::sql::schema::follows;
use crate::store::sql::visibility::visible_in_bulk;

pub type Period = RangeInclusive<Moment>;

/// Keeps a statement well within SQLite's limit on the depth of an expression.
const PERIODS_AT_ONCE: usize = 64;
const STARS_AT_ONCE: usize = 8;

#[derive(Default)]
pub struct Growth {
    /// Visible diners who first followed in one of the periods.
    pub gained: i64,
    /// Those of them who still do.
    pub kept: i64,
}

/// It counts a fan once where periods overlap.
pub fn during(sql: &mut Sql, star: DinerId, periods: Vec<Period>) -> QueryResult<Growth> {
    Ok(during_each(sql, vec![(star, periods)])?
        .remove(&star)
        .unwrap_or_default())
}

/// Several accounts share a statement, since listing the hidden diners can cost more than reading the fans.
/// One that gained nobody may be missing.
pub fn during_each(
    sql: &mut Sql,
    mut waiting: Vec<(DinerId, Vec<Period>)>,
) -> QueryResult<HashMap<DinerId, Growth>> {
    let select = format!(
        "SELECT follow_diner_id, COUNT(*), COUNT(NULLIF(is_valid, 0)) FROM {}",
        sql.by_index("follows", "fans_of_diner")
    );
    for (_, periods) in &mut waiting {
        *periods = merged(std::mem::take(periods));
    }
    let mut growths: HashMap<DinerId, Growth> = HashMap::new();
    loop {
        waiting.retain(|(_, periods)| !periods.is_empty());
        if waiting.is_empty() {
            return Ok(growths);
        }
        let mut batch = Vec::new();
        for (star, periods) in waiting.iter_mut().take(STARS_AT_ONCE) {
            batch.push((
                *star,
                periods.split_off(periods.len().saturating_sub(PERIODS_AT_ONCE)),
            ));
        }
        let stars: Vec<_> = batch.iter().map(|(star, _)| *star).collect();
        let counts: Vec<(DinerId, i64, i64)> = among(follows::follow_diner_id, &stars)
            .and_also(compare(follows::is_dated, "=", 1))
            .and_also(began_in(&batch))
            .and_also(visible_in_bulk(follows::diner_id))
            .into_query::<(BigInt, BigInt, BigInt)>(&select, "GROUP BY follow_diner_id")
            .load(sql)?;
        for (star, gained, kept) in counts {
            let growth = growths.entry(star).or_default();
            growth.gained += gained;
            growth.kept += kept;
        }
    }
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

/// Padded by repeating the accounts and their periods, so that few statements are prepared.
fn began_in(batch: &[(DinerId, Vec<Period>)]) -> Condition {
    let most_periods = batch.iter().map(|(_, periods)| periods.len()).max();
    let length = most_periods.unwrap_or(1).next_power_of_two();
    let any_period = vec!["created_at BETWEEN ? AND ?"; length].join(" OR ");
    let (mut cases, mut values) = (String::new(), Vec::new());
    for (star, periods) in batch.iter().cycle().take(batch.len().next_power_of_two()) {
        cases.push_str(&format!(" WHEN ? THEN {any_period}"));
        values.push(star.0);
        for period in periods.iter().cycle().take(length) {
            values.extend([period.start().0, period.end().0]);
        }
    }
    Condition::new(format!("(CASE follow_diner_id{cases} END)"), values)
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
