//! An event as JSON: the same in a webhook and in `/events`.

use diesel::QueryResult;
use serde::Serialize;
use utoipa::ToSchema;

use super::log::LoggedEvent;
use crate::base::clock::Moment;
use crate::features::accounts::summary::Summaries;
use crate::store::Sql;
use crate::store::sql::visibility::Audience;

pub const TEST: &str = "webhook.test";

/// Something that happened. It holds ids, by which the site's key reads the rest.
#[derive(Serialize, ToSchema)]
#[schema(as = Event)]
pub struct EventBody {
    /// Later events have greater ids, though not the next number.
    pub id: i64,
    /// `member.joined`, `member.changed`, `member.erased`, `visit.recorded`, `visit.voided`, `voucher.redeemed` or
    /// `lottery.drawn`. More may be added.
    #[serde(rename = "type")]
    kind: &'static str,
    #[schema(format = DateTime)]
    timestamp: String,
    data: EventData,
}

#[derive(Default, Serialize, ToSchema)]
struct EventData {
    /// Absent for a draw, and for the prize of a banquet's guest.
    #[serde(skip_serializing_if = "Option::is_none")]
    member_id: Option<i64>,
    /// The handle of the place that was visited, or that gave the voucher or the prize.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    /// For a draw, and for a prize that was handed over.
    #[serde(skip_serializing_if = "Option::is_none")]
    lottery_id: Option<i64>,
    /// A visit's day, on the place's clock. A member has at most one visit to a place on a day.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(format = Date)]
    day: Option<String>,
}

impl EventBody {
    pub fn of_all(sql: &mut Sql, events: &[LoggedEvent]) -> QueryResult<Vec<Self>> {
        let places = events.iter().filter_map(|event| event.what.place_id);
        let places = Summaries::load_for(Audience::Admins, sql, places)?;
        let to_body = |LoggedEvent {
                           id,
                           created_at,
                           what,
                       }: &LoggedEvent| {
            let place = what.place_id.and_then(|place| places.get(place));
            Self {
                id: *id,
                kind: what.kind.name(),
                timestamp: created_at.timestamp().to_string(),
                data: EventData {
                    member_id: what.diner_id.map(i64::from),
                    place: place
                        .filter(|place| place.is_place)
                        .map(|place| place.handle),
                    lottery_id: what.lottery_id.map(i64::from),
                    day: what.day.map(|day| day.date().to_string()),
                },
            }
        };
        Ok(events.iter().map(to_body).collect())
    }

    pub fn of_test(at: Moment) -> Self {
        Self {
            id: at.0,
            kind: TEST,
            timestamp: at.timestamp().to_string(),
            data: EventData::default(),
        }
    }
}
