//! Push services that are to be left alone for a while, by every server.

use diesel::prelude::*;
use jiff::SignedDuration;
use jiff::fmt::rfc2822::DateTimeParser;
use ureq::http::Uri;

use crate::base::clock::{Moment, days};
use crate::base::error::Result;
use crate::base::secrets;
use crate::store::sql::dialect::each_dialect;
use crate::store::sql::schema::push_pauses;
use crate::store::{Reader, Tx};

/// Unless a service names a time, it is left alone for as long as its trouble has lasted, within these bounds.
const FIRST_GUESS: SignedDuration = SignedDuration::from_secs(10);
const LONGEST_GUESS: SignedDuration = SignedDuration::from_hours(1);
/// Trouble this soon after a pause is still the same trouble.
const RELAPSE: SignedDuration = SignedDuration::from_mins(1);
const SHORTEST_PAUSE: SignedDuration = SignedDuration::from_secs(1);
const LONGEST_PAUSE: SignedDuration = days(1);

/// A digest of an endpoint's host and port.
#[derive(Clone, Copy)]
pub struct Service(i64);

impl Service {
    pub fn of(endpoint: &str) -> Self {
        let authority = endpoint
            .parse::<Uri>()
            .ok()
            .and_then(|uri| uri.into_parts().authority);
        Self(secrets::short_digest(
            &authority
                .map(|authority| authority.as_str().to_lowercase())
                .unwrap_or_default(),
        ))
    }

    pub fn paused_until(self, db: &mut Reader) -> QueryResult<Option<Moment>> {
        let pause = push_pauses::table
            .find(self.0)
            .filter(push_pauses::ends_at.gt(db.now));
        pause.select(push_pauses::ends_at).first(db.sql).optional()
    }

    /// `retry_after` is that header's value, or empty. Gives the pause's end, which is never brought forward.
    pub fn pause(self, tx: &mut Tx, retry_after: &str) -> Result<Moment> {
        diesel::delete(push_pauses::table.filter(push_pauses::ends_at.le(tx.now - RELAPSE)))
            .execute(tx.sql)?;
        let earlier = push_pauses::table
            .find(self.0)
            .select((push_pauses::began_at, push_pauses::ends_at));
        let (began_at, earlier_end): (Moment, Moment) = earlier
            .first(tx.sql)
            .optional()?
            .unwrap_or((tx.now, tx.now));
        let ends_at = earlier_end.max(tx.now + length_of_pause(retry_after, began_at, tx.now));
        let row = (
            push_pauses::service.eq(self.0),
            push_pauses::began_at.eq(began_at),
            push_pauses::ends_at.eq(ends_at),
        );
        each_dialect!(tx.sql, |sql| diesel::replace_into(push_pauses::table)
            .values(row)
            .execute(sql))?;
        Ok(ends_at)
    }
}

/// The header has either seconds or a date.
fn length_of_pause(retry_after: &str, began_at: Moment, now: Moment) -> SignedDuration {
    let guess = now
        .timestamp()
        .duration_since(began_at.timestamp())
        .clamp(FIRST_GUESS, LONGEST_GUESS);
    let asked = match retry_after.parse() {
        Ok(seconds) => SignedDuration::from_secs(seconds),
        Err(_) => DateTimeParser::new()
            .parse_timestamp(retry_after)
            .map_or(guess, |end| end.duration_since(now.timestamp())),
    };
    asked.clamp(SHORTEST_PAUSE, LONGEST_PAUSE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_as_long_as_was_asked_within_reason() {
        let asked = [
            "120",
            "Thu, 01 Jan 1970 00:05:00 GMT",
            "",
            "-5",
            "9000000000000",
        ];
        assert_eq!(
            asked.map(|header| length_of_pause(header, Moment(0), Moment(0)).as_secs()),
            [120, 300, 10, 1, 86_400]
        );
    }

    #[test]
    fn with_no_time_named_each_pause_is_as_long_as_the_trouble_so_far() {
        let after = |seconds| {
            length_of_pause(
                "",
                Moment(0),
                Moment(0) + SignedDuration::from_secs(seconds),
            )
            .as_secs()
        };
        assert_eq!([0, 40, 900, 90_000].map(after), [10, 40, 900, 3600]);
    }
}
