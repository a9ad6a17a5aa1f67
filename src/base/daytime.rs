//! The hours in which a diner may be sent an offer.

use jiff::civil::{Time, time};
use jiff::tz::TimeZone;

use super::clock::Moment;

const MORNING: Time = time(9, 0, 0, 0);
const EVENING: Time = time(21, 0, 0, 0);

/// The part of the day in which `now` falls, or else the next.
pub struct Daytime {
    /// No earlier than `now`.
    pub from: Moment,
    pub until: Moment,
}

impl Daytime {
    pub fn next(now: Moment, zone: &TimeZone) -> Self {
        let local = zone.to_datetime(now.timestamp());
        let date = if local.time() < EVENING {
            local.date()
        } else {
            local.date().tomorrow().unwrap_or(local.date())
        };
        let at = |time| {
            zone.to_timestamp(date.to_datetime(time))
                .map_or(now, Moment::from)
        };
        Self {
            from: at(MORNING).max(now),
            until: at(EVENING),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_night_lasts_from_nine_to_nine_on_the_local_clock_even_as_it_changes() {
        let london = TimeZone::get("Europe/London").unwrap();
        for (now, from) in [
            ("2031-03-29T08:59:59Z", "2031-03-29T09:00:00Z"),
            ("2031-03-29T20:59:59Z", "2031-03-29T20:59:59Z"),
            ("2031-03-29T21:00:00Z", "2031-03-30T08:00:00Z"),
        ] {
            let now = Moment::from(now.parse::<jiff::Timestamp>().unwrap());
            assert_eq!(
                Daytime::next(now, &london).from.timestamp().to_string(),
                from
            );
        }
    }
}
