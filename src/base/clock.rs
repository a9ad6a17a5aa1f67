//! Time, as it is stored and as it is read.

use std::ops::{Add, Sub};
use std::path::PathBuf;

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::columns::integer_column;

integer_column! {
    /// Microseconds since 1970, UTC.
    Moment
}

pub const fn days(count: i64) -> SignedDuration {
    SignedDuration::from_hours(24 * count)
}

impl Moment {
    pub fn timestamp(self) -> Timestamp {
        let limit = if self.0 < 0 {
            Timestamp::MIN
        } else {
            Timestamp::MAX
        };
        Timestamp::from_microsecond(self.0).unwrap_or(limit)
    }
}

impl From<Timestamp> for Moment {
    fn from(time: Timestamp) -> Self {
        Self(time.as_microsecond())
    }
}

impl Add<SignedDuration> for Moment {
    type Output = Self;

    fn add(self, span: SignedDuration) -> Self {
        Self(self.0.saturating_add(span.as_micros() as i64))
    }
}

impl Sub<SignedDuration> for Moment {
    type Output = Self;

    fn sub(self, span: SignedDuration) -> Self {
        self + -span
    }
}

/// The system's clock, which tests can shift by writing a number of seconds to a file.
#[derive(Clone, Debug)]
pub struct Clock {
    pub shift_file: Option<PathBuf>,
    /// For a site whose admins have chosen none.
    pub zone: TimeZone,
}

impl Clock {
    pub fn now(&self) -> Moment {
        Moment::from(Timestamp::now()) + SignedDuration::from_secs(self.shift())
    }

    /// In seconds.
    pub fn shift(&self) -> i64 {
        let file = self.shift_file.as_ref();
        file.and_then(|file| std::fs::read_to_string(file).ok()?.parse().ok())
            .unwrap_or(0)
    }
}
