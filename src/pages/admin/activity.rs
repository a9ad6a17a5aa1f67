//! Sign-ups, follows and entries by day, in UTC.

use diesel::prelude::*;

use crate::base::clock::{Moment, days};
use crate::store::Reader;
use crate::store::sql::schema::{diners, entries, follows};

const DAYS: i64 = 14;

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
        1 + count * 39 / self.days.iter().map(|(_, count)| *count).max().unwrap_or(0).max(1)
    }
}

pub fn charts(db: &mut Reader) -> QueryResult<[Chart; 3]> {
    let today = Moment(db.now.0 - db.now.0 % days(1).as_micros() as i64);
    macro_rules! chart {
        ($title:expr, $rows:expr, $time:expr) => {{
            let count_day = |start: Moment| {
                let within = $rows.filter($time.ge(start).and($time.lt(start + days(1))));
                Ok((start, within.count().get_result(db.sql)?))
            };
            let starts = (0..DAYS).rev().map(|ago| today - days(ago));
            Chart { title: $title, days: starts.map(count_day).collect::<QueryResult<_>>()? }
        }};
    }
    Ok([
        chart!("chart-sign-ups", diners::table, diners::created_at),
        chart!(
            "chart-follows",
            follows::table.filter(follows::is_dated).filter(follows::is_valid),
            follows::updated_at
        ),
        chart!("chart-entries", entries::table, entries::created_at),
    ])
}
