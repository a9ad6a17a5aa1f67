//! Days and months, as some place's clock has them.

use std::fmt;
use std::str::FromStr;

use jiff::civil::{Date, date};
use jiff::tz::TimeZone;

use super::clock::{Moment, days};
use super::columns::integer_column;

const EPOCH: Date = date(1970, 1, 1);

integer_column! {
    /// Days since 1970.
    Day
}

integer_column! {
    /// Months since the year 0.
    Month
}

impl Day {
    pub fn of(moment: Moment, zone: &TimeZone) -> Self {
        let date = zone.to_datetime(moment.timestamp()).date();
        Self(date.duration_since(EPOCH).as_hours() / 24)
    }

    pub fn plus(self, days: i64) -> Self {
        Self(self.0 + days)
    }

    pub fn date(self) -> Date {
        EPOCH.saturating_add(days(self.0))
    }

    pub fn month(self) -> Month {
        Month::of_date(self.date())
    }
}

impl Month {
    pub fn of(moment: Moment, zone: &TimeZone) -> Self {
        Day::of(moment, zone).month()
    }

    fn of_date(date: Date) -> Self {
        Self(i64::from(date.year()) * 12 + i64::from(date.month()) - 1)
    }

    pub fn plus(self, months: i64) -> Self {
        Self(self.0 + months)
    }

    /// Its first midnight.
    pub fn start(self, zone: &TimeZone) -> Moment {
        let first = Date::new((self.0 / 12) as i16, (self.0 % 12 + 1) as i8, 1);
        let midnight = first.and_then(|first| zone.to_timestamp(first.into()));
        midnight.map_or(Moment(i64::MAX), Moment::from)
    }
}

/// As in `2031-05`.
impl fmt::Display for Month {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:04}-{:02}", self.0 / 12, self.0 % 12 + 1)
    }
}

impl FromStr for Month {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        format!("{text}-01").parse().map(Self::of_date)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_month_turns_at_midnight_on_the_places_clock() {
        let zone = TimeZone::get("Asia/Shanghai").unwrap();
        let may: Month = "2031-05".parse().unwrap();
        let start = may.start(&zone);
        assert_eq!(start.timestamp().to_string(), "2031-04-30T16:00:00Z");
        assert_eq!(Month::of(start, &zone), may);
        assert_eq!(Month::of(start, &TimeZone::UTC).to_string(), "2031-04");
        assert_eq!(
            Day::of(Moment(start.0 - 1), &zone).plus(1),
            Day::of(start, &zone)
        );
        assert_eq!(may.plus(8).to_string(), "2032-01");
    }
}
