//! Suspending, restoring and deleting a diner, which touches every feature.
//!
//! Each takes effect in one short write, whatever the number of fans. A deleted diner's rows go later.

use std::collections::BTreeSet;

use super::{Status, diner};
use crate::base::error::Result;
use crate::base::ids::DinerId;
use crate::features::follows::{blocks, graph};
use crate::features::lotteries::enter::entries;
use crate::features::notifications::inbox;
use crate::features::suggestions::dismissals;
use crate::services::audit::{self, Actor};
use crate::services::{mail, site_settings};
use crate::store::{Sql, Tx};

/// The site setting that lists deleted diners who still have rows.
const TO_SWEEP: &str = "diners_to_sweep";

pub fn suspend(tx: &mut Tx, id: DinerId, reason: &str, actor: Actor) -> Result<()> {
    if diner::get(tx.sql, id)?.status == Status::Active {
        diner::ensure_not_last_admin(tx, id)?;
        set_status(tx, id, Status::Suspended)?;
        audit::act("audit-suspended").on_diner(id).because(reason).record(tx, actor)?;
    }
    Ok(())
}

pub fn restore(tx: &mut Tx, id: DinerId, reason: &str, actor: Actor) -> Result<()> {
    if diner::get(tx.sql, id)?.status == Status::Suspended {
        set_status(tx, id, Status::Active)?;
        audit::act("audit-restored").on_diner(id).because(reason).record(tx, actor)?;
    }
    Ok(())
}

/// Entries and awards stay, as bare ids, because published draws depend on them.
pub fn delete(tx: &mut Tx, id: DinerId) -> Result<()> {
    diner::ensure_not_last_admin(tx, id)?;
    set_status(tx, id, Status::Deleted)?;
    diner::erase(tx, id)?;
    blocks::erase(tx, id)?;
    dismissals::erase(tx, id)?;
    mail::forget(tx, id)?;
    audit::forget_notes_on(tx, id)?;
    let mut waiting = to_sweep(tx.sql)?;
    waiting.insert(id);
    Ok(site_settings::set(tx, TO_SWEEP, &serde_json::to_string(&waiting)?)?)
}

fn set_status(tx: &mut Tx, id: DinerId, status: Status) -> Result<()> {
    diner::set_status(tx, id, status)?;
    graph::set_counted_as_fan(tx, id, status == Status::Active)?;
    entries::set_counted(tx, id, status == Status::Active)
}

pub fn to_sweep(sql: &mut Sql) -> Result<BTreeSet<DinerId>> {
    Ok(site_settings::get(sql, TO_SWEEP)?
        .map(|ids| serde_json::from_str(&ids))
        .transpose()?
        .unwrap_or_default())
}

/// Erases a batch of a deleted diner's rows, and says whether there may be more.
pub fn sweep_some(tx: &mut Tx) -> Result<bool> {
    let mut waiting = to_sweep(tx.sql)?;
    let Some(id) = waiting.pop_first() else { return Ok(false) };
    if !graph::erase_some(tx, id)? && !inbox::erase_some(tx, id)? {
        site_settings::set(tx, TO_SWEEP, &serde_json::to_string(&waiting)?)?;
    }
    Ok(true)
}
