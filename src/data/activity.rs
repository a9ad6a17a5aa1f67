//! What happened on each day. It counts whom the site's other pages count, and everyone who was imported.

use diesel::dsl::not;
use diesel::prelude::*;
use diesel::sql_types::BigInt;
use jiff::ToSpan;
use jiff::tz::TimeZone;

use crate::base::clock::Moment;
use crate::base::error::{Error, Result};
use crate::features::follows::growth;
use crate::features::lotteries::rows::entries::Standing;
use crate::store::sql::conditions::{ColumnName, Condition, compare, unindexed_null};
use crate::store::sql::schema::{diners, entries, invitations};
use crate::store::sql::visibility::{Audience, visible, visible_in_bulk};
use crate::store::{Reader, Sql};

/// In days.
pub const PERIODS: [i64; 4] = [7, 14, 30, 90];
pub const USUAL_PERIOD: i64 = 14;

pub struct Chart {
    /// A catalogue key.
    pub title: &'static str,
    pub days: Vec<(Moment, i64)>,
}

impl Chart {
    pub fn total(&self) -> i64 {
        self.days.iter().map(|(_, count)| count).sum()
    }

    /// A bar's height, from 1 to 40.
    pub fn height(&self, count: &i64) -> i64 {
        let highest = self.days.iter().map(|(_, count)| *count).max().unwrap_or(0);
        1 + count * 39 / highest.max(1)
    }
}

type Counter = fn(&mut Sql, from: Moment, until: Moment) -> QueryResult<i64>;

pub fn charts(db: &mut Reader, zone: &TimeZone, period: i64) -> Result<Vec<Chart>> {
    let today = zone.to_datetime(db.now.timestamp()).date();
    let midnight = |ago: i64| {
        zone.to_timestamp(today.saturating_sub(ago.days()).into())
            .map(Moment::from)
            .map_err(Error::fault)
    };
    let mut chart = |title, count: Counter| -> Result<Chart> {
        let mut days = Vec::new();
        for ago in (0..period).rev() {
            let start = midnight(ago)?;
            days.push((start, count(db.sql, start, midnight(ago - 1)?)?));
        }
        Ok(Chart { title, days })
    };
    let mut charts = vec![
        chart("chart-sign-ups", count_sign_ups)?,
        chart("chart-follows", growth::count_begun)?,
        chart("chart-entries", count_entries)?,
    ];
    // Most sites import their members once, or never.
    let of_imports = [
        chart("chart-imported", count_imported)?,
        chart("chart-activated", count_activated)?,
    ];
    charts.extend(of_imports.into_iter().filter(|chart| chart.total() > 0));
    Ok(charts)
}

fn count_sign_ups(sql: &mut Sql, from: Moment, until: Moment) -> QueryResult<i64> {
    let joined = diners::table.filter(
        diners::created_at
            .ge(from)
            .and(diners::created_at.lt(until)),
    );
    joined
        .filter(Audience::Everyone.sees_row())
        .filter(not(diners::is_place))
        .filter(unindexed_null(diners::imported_at))
        .count()
        .get_result(sql)
}

fn count_imported(sql: &mut Sql, from: Moment, until: Moment) -> QueryResult<i64> {
    diners::table
        .filter(
            diners::imported_at
                .ge(from)
                .and(diners::imported_at.lt(until)),
        )
        .filter(Audience::Admins.sees_row())
        .count()
        .get_result(sql)
}

fn count_activated(sql: &mut Sql, from: Moment, until: Moment) -> QueryResult<i64> {
    invitations::table
        .filter(
            invitations::accepted_at
                .ge(from)
                .and(invitations::accepted_at.lt(until)),
        )
        .filter(visible(invitations::diner_id))
        .count()
        .get_result(sql)
}

fn count_entries(sql: &mut Sql, from: Moment, until: Moment) -> QueryResult<i64> {
    let is_closed = Condition::new(
        "lottery_id IN (SELECT id FROM lotteries WHERE closed_at IS NOT NULL)".to_owned(),
        Vec::new(),
    );
    let rows = between(entries::created_at, from, until)
        .and_also(compare(entries::standing, "=", Standing::Stands as i64))
        .and_also(visible_in_bulk(entries::diner_id).or_else(is_closed));
    count_by_time(sql, "entries", rows)
}

fn between(column: impl Into<ColumnName> + Copy, from: Moment, until: Moment) -> Condition {
    compare(column, ">=", from.0).and_also(compare(column, "<", until.0))
}

/// SQLite would rather skip through another index, once for every diner or lottery.
fn count_by_time(sql: &mut Sql, table: &str, rows: Condition) -> QueryResult<i64> {
    let select = format!(
        "SELECT COUNT(*) FROM {}",
        sql.by_index(table, &format!("{table}_by_time"))
    );
    rows.into_query::<BigInt>(&select, "").get_result(sql)
}
