//! Suspending, restoring and deleting a diner, which touches every feature.
//!
//! Each takes effect in one short write, whatever the number of fans. A deleted diner's rows go later.

use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::departures::{self, Departure};
use super::refusal::AccountRefusal;
use super::{diner, invitations, links, roles, sessions, summary_cache};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::services::audit::{self, Actor};
use crate::services::feature::Features;
use crate::services::jobs::{self, Attempt, Job};
use crate::services::tables::Erase;
use crate::store::Tx;
use crate::store::index::sets::family::GONE;
use crate::store::index::sets::from_sql;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::{Audience, Status};

pub fn suspend(
    tx: &mut Tx,
    features: Features,
    id: DinerId,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    if matches!(
        diner::get(tx.sql, id)?.status,
        Status::Active | Status::Invited
    ) {
        roles::ensure_not_last_admin(tx, id)?;
        set_status(tx, features, id, Status::Suspended)?;
        links::erase(tx, id)?;
        sessions::end_all(tx, id)?;
        audit::act("audit-suspended")
            .on_diner(id)
            .because(reason)
            .record(tx, actor)?;
    }
    Ok(())
}

pub fn restore(
    tx: &mut Tx,
    features: Features,
    id: DinerId,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    if diner::get(tx.sql, id)?.status == Status::Suspended {
        let has_agreed_to_be_seen = invitations::unaccepted_among(tx.sql, &[id])?.is_empty();
        let status = if has_agreed_to_be_seen {
            Status::Active
        } else {
            Status::Invited
        };
        set_status(tx, features, id, status)?;
        audit::act("audit-restored")
            .on_diner(id)
            .because(reason)
            .record(tx, actor)?;
    }
    Ok(())
}

/// At the diner's own wish.
pub fn delete(tx: &mut Tx, features: Features, id: DinerId) -> Result<()> {
    departures::remember(tx, id, Departure::Erased)?;
    erase(tx, features, id)
}

/// For a diner who has asked an admin.
pub fn delete_on_request(
    tx: &mut Tx,
    features: Features,
    id: DinerId,
    reason: &str,
    actor: Actor,
) -> Result<()> {
    diner::get(tx.sql, id)?.ensure_person()?;
    delete(tx, features, id)?;
    audit::act("audit-erased")
        .on_diner(id)
        .because(reason)
        .record(tx, actor)
}

pub(super) fn erase(tx: &mut Tx, features: Features, id: DinerId) -> Result<()> {
    roles::ensure_not_last_admin(tx, id)?;
    set_status(tx, features, id, Status::Deleted)?;
    for erase in features.erasures() {
        if let Erase::AtOnce(erase) = erase {
            erase(tx, id)?;
        }
    }
    tx.announce(&[Event::MemberLeft(id)])?;
    jobs::enqueue(tx, &Sweep { diner: id })
}

/// Withdraws a member who never accepted.
pub fn uninvite(tx: &mut Tx, features: Features, id: DinerId, actor: Actor) -> Result<()> {
    if !diner::get(tx.sql, id)?.is_invited() {
        return Err(AccountRefusal::NotInvited.into());
    }
    departures::remember(tx, id, Departure::Withdrawn)?;
    erase(tx, features, id)?;
    audit::act("audit-uninvited").on_diner(id).record(tx, actor)
}

pub(super) fn set_status(
    tx: &mut Tx,
    features: Features,
    id: DinerId,
    status: Status,
) -> Result<()> {
    let was_visible = Audience::Everyone.sees(diner::get(tx.sql, id)?.status);
    diesel::update(diners::table.find(id))
        .set(diners::status.eq(status))
        .execute(tx.sql)?;
    summary_cache::outdate(tx, id)?;
    tx.announce(&[Event::MemberChanged(id)])?;
    let is_visible = Audience::Everyone.sees(status);
    if is_visible == was_visible {
        return Ok(());
    }
    tx.announce(&[Event::VisibilityChanged {
        diner: id,
        is_visible,
    }])?;
    tx.sets.set_membership(GONE.only(), &[id], !is_visible);
    for family in features
        .families()
        .filter(|family| family.takes_out_hidden())
    {
        for set in from_sql::sets_of(tx.sql, family, id)? {
            tx.sets.set_membership(set, &[id], is_visible);
        }
    }
    Ok(())
}

/// Erases one batch of a deleted diner's rows, and queues the next.
#[derive(Serialize, Deserialize)]
pub struct Sweep {
    diner: DinerId,
}

impl Job for Sweep {
    const KIND: &'static str = "sweep_diner";

    fn run(self, attempt: &Attempt) -> Result<()> {
        let erasures = attempt.context.erasures.clone();
        attempt.finish_with(move |tx| {
            for erase in &erasures {
                if let Erase::InBatches(erase_some) = erase
                    && erase_some(tx, self.diner)?
                {
                    return jobs::enqueue(tx, &self);
                }
            }
            Ok(())
        })
    }
}
