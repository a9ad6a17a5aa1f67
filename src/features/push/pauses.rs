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

const USUAL_PAUSE: SignedDuration = SignedDuration::from_mins(1);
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

    /// `retry_after` is that header's value, or empty. Gives the pause's end.
    pub fn pause(self, tx: &mut Tx, retry_after: &str) -> Result<Moment> {
        let ends_at = tx.now + length_of_pause(retry_after, tx.now);
        diesel::delete(push_pauses::table.filter(push_pauses::ends_at.le(tx.now)))
            .execute(tx.sql)?;
        let row = (
            push_pauses::service.eq(self.0),
            push_pauses::ends_at.eq(ends_at),
        );
        each_dialect!(tx.sql, |sql| diesel::replace_into(push_pauses::table)
            .values(row)
            .execute(sql))?;
        Ok(ends_at)
    }
}

/// The header has either seconds or a date.
fn length_of_pause(retry_after: &str, now: Moment) -> SignedDuration {
    let asked = match retry_after.parse() {
        Ok(seconds) => SignedDuration::from_secs(seconds),
        Err(_) => DateTimeParser::new()
            .parse_timestamp(retry_after)
            .map_or(USUAL_PAUSE, |end| end.duration_since(now.timestamp())),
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
            asked.map(|header| length_of_pause(header, Moment(0)).as_secs()),
            [120, 300, 60, 1, 86_400]
        );
    }
}
