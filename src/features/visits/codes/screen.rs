//! The code on a till's screen. Each signed-in browser has its own, so two tills never show the same one.

use diesel::prelude::*;
use jiff::SignedDuration;

use super::code::{CodeState, PlaceCode};
use crate::base::caller::Reach;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::place;
use crate::store::sql::conditions::{Condition, unindexed};
use crate::store::sql::schema::{place_codes, places};
use crate::store::{Sql, Tx};

const LIFETIME: SignedDuration = SignedDuration::from_mins(5);
/// A code leaves the screen so long before it dies, so that whoever has just scanned it can still press.
const TIME_TO_PRESS: SignedDuration = SignedDuration::from_mins(2);

#[derive(Clone, Copy)]
pub struct Screen {
    pub place: DinerId,
    pub staff: DinerId,
    pub session: i64,
}

impl Screen {
    /// `None` once it is spent, held or old.
    pub fn showing(self, sql: &mut Sql, now: Moment) -> QueryResult<Option<PlaceCode>> {
        place_codes::table
            .filter(place_codes::session_id.eq(self.session))
            .filter(place_codes::expires_at.gt(now + TIME_TO_PRESS))
            .filter(unindexed(place_codes::place_id, "=", self.place.0))
            .filter(unindexed(place_codes::given_by, "=", self.staff.0))
            .filter(place_codes::state.eq(CodeState::Unused))
            .filter(place_codes::held_by.is_null())
            .select(place_codes::code)
            .first(sql)
            .optional()
    }

    pub fn move_on(self, tx: &mut Tx) -> Result<PlaceCode> {
        if let Some(code) = self.showing(tx.sql, tx.now)? {
            return Ok(code);
        }
        let code = PlaceCode::fresh();
        let row = (
            place_codes::code.eq(code),
            place_codes::place_id.eq(self.place),
            place_codes::given_by.eq(self.staff),
            place_codes::session_id.eq(self.session),
            place_codes::expires_at.eq(tx.now + LIFETIME),
        );
        diesel::insert_into(place_codes::table)
            .values(row)
            .execute(tx.sql)?;
        Ok(code)
    }
}

/// The places whose screens are offered to these staff: those that have ever had a card, a batch or a visit.
pub fn offered_within(sql: &mut Sql, reach: &Reach) -> QueryResult<Vec<DinerSummary>> {
    let has_any = |table: &str| {
        let row = format!("SELECT 1 FROM {table} WHERE {table}.place_id = places.diner_id LIMIT 1");
        Condition::new(format!("({row}) IS NOT NULL"), Vec::new())
    };
    let takes_visits = has_any("card_places")
        .or_else(has_any("code_batches"))
        .or_else(has_any("visits"));
    let mut ids: Vec<DinerId> = places::table
        .filter(takes_visits)
        .select(places::diner_id)
        .load(sql)?;
    ids.retain(|id| reach.includes(*id));
    let mut offered = place::summaries(sql)?;
    offered.retain(|place| ids.contains(&place.id));
    Ok(offered)
}
