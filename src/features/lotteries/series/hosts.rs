//! The places that a step of a series may name.

use crate::base::caller::Reach;
use crate::base::error::{InField, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::diner;
use crate::features::accounts::summary::DinerSummary;
use crate::features::lotteries::refusal::StepRefusal;
use crate::features::places::place;
use crate::store::Sql;

/// Those besides its own host at which an organiser could repeat a lottery.
pub fn others(sql: &mut Sql, reach: &Reach, host: DinerId) -> Result<Vec<DinerSummary>> {
    let mut places = place::summaries(sql)?;
    places.retain(|place| place.id != host && reach.includes(place.id));
    Ok(places)
}

/// The places with these handles, each once.
pub fn also_at(sql: &mut Sql, reach: &Reach, handles: &[String]) -> Result<Vec<DinerId>> {
    let mut places = Vec::new();
    for handle in handles.iter().filter(|handle| !handle.trim().is_empty()) {
        let place = diner::typed(sql, handle)?
            .filter(|found| found.summary.is_place && found.is_active())
            .ok_or(message("problem-no-such-place"))
            .in_field("also_at")?;
        if !reach.includes(place.id()) {
            return Err(StepRefusal::OtherHost.into());
        }
        if !places.contains(&place.id()) {
            places.push(place.id());
        }
    }
    Ok(places)
}
