//! An invited member agrees to be seen.

use diesel::prelude::*;

use super::link_purpose::Purpose;
use super::password::{self, Hash};
use super::{Diner, Handle, diner, email, links, membership, profile};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::feature::Features;
use crate::store::sql::schema::invitations;
use crate::store::sql::visibility::Status;
use crate::store::{Reader, Tx};

/// What a member chooses on accepting.
pub struct Acceptance {
    pub handle: Handle,
    pub name: String,
    pub password: Hash,
    pub language: Language,
}

pub fn invitee(db: &mut Reader, token: &str) -> Result<Diner> {
    let link = links::peek(db.sql, db.now, Purpose::Invitation, token)?;
    Ok(diner::get(db.sql, link.diner()?)?)
}

pub fn accept(
    tx: &mut Tx,
    features: Features,
    token: &str,
    chosen: &Acceptance,
) -> Result<DinerId> {
    let id = links::spend(tx, Purpose::Invitation, token)?.diner()?;
    let invitee = diner::get(tx.sql, id)?;
    profile::set_handle(tx, id, &chosen.handle)?;
    profile::set_name_and_bio(tx, id, &chosen.name, &invitee.bio)?;
    email::set(tx, id, invitee.email.as_deref(), chosen.language)?;
    password::set(tx, id, &chosen.password)?;
    activate(tx, features, id)?;
    Ok(id)
}

/// Shows an invited member, and their follows, to everyone. It leaves any other diner as they are.
pub fn activate(tx: &mut Tx, features: Features, id: DinerId) -> Result<()> {
    if diner::get(tx.sql, id)?.is_invited() {
        diesel::update(invitations::table.find(id))
            .set(invitations::accepted_at.eq(tx.now))
            .execute(tx.sql)?;
        membership::set_status(tx, features, id, Status::Active)?;
        tx.announce(&[Event::BecameMember(id)])?;
    }
    Ok(())
}
