//! Undoing a visit.

use diesel::prelude::*;

use super::cards::stamping;
use super::visit::Visit;
use crate::base::calendar::Day;
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::event::Event;
use crate::features::accounts::summary::DinerSummary;
use crate::services::audit;
use crate::store::Tx;
use crate::store::sql::schema::visits;

/// Its code stays spent. Chances are counted from the visits that stand, so its chance goes by itself.
pub fn void(tx: &mut Tx, place: &DinerSummary, id: i64, caller: &Caller) -> Result<()> {
    let row = visits::table.find(id).filter(visits::place_id.eq(place.id));
    let visit: Visit = row
        .select(Visit::as_select())
        .first(tx.sql)
        .optional()?
        .ok_or(Error::NotFound)?;
    let Some(day) = visit.day else {
        return Ok(());
    };
    let diner = visit.diner_id;
    diesel::update(row)
        .set(visits::day.eq(None::<Day>))
        .execute(tx.sql)?;
    if let Some(card) = visit.card_id {
        stamping::take_one_back(tx, diner, card, visit.stamped_at())?;
    }
    tx.announce(&[Event::VisitVoided {
        diner,
        place: place.id,
        day,
    }])?;
    audit::act("audit-visit-voided")
        .on_diner(diner)
        .because(&format!("@{}", place.handle))
        .record_by(tx, caller)
}
