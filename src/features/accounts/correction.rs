//! What a later list changes about someone who is already here.

use diesel::prelude::*;

use super::consent::{self, Consent};
use super::member_record::{self, MemberRecord};
use super::{diner, invitations, links, profile};
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::ids::DinerId;
use crate::store::Tx;
use crate::store::sql::schema::diners;
use crate::store::sql::visibility::Status;

/// `None` leaves a thing as it is.
#[derive(Default)]
pub struct Correction {
    pub name: Option<String>,
    pub address: Option<String>,
    pub record: Option<MemberRecord>,
    pub consent: Option<Consent>,
    /// By which the next list finds them.
    pub imported_as: Option<String>,
}

impl Correction {
    pub fn is_empty(&self) -> bool {
        self.name.is_none()
            && self.address.is_none()
            && self.record.is_none()
            && self.consent.is_none()
            && self.imported_as.is_none()
    }

    /// Once a member has accepted, their name and address are their own.
    pub fn apply(&self, tx: &mut Tx, id: DinerId) -> Result<()> {
        let diner = diner::get(tx.sql, id)?;
        if diner.status == Status::Deleted {
            return Ok(());
        }
        if let Some(name) = &self.name
            && diner.is_invited()
        {
            profile::set_name_and_bio(tx, id, name, &diner.bio)?;
        }
        if let Some(address) = &self.address
            && diner.is_invited()
        {
            diesel::update(diners::table.find(id))
                .set(diners::email.eq(address))
                .execute(tx.sql)?;
            // A stranger may have had the first invitation.
            links::revoke_all(tx, id)?;
            invitations::note_unmailed(tx, id)?;
        }
        if let Some(digest) = &self.imported_as {
            diesel::update(diners::table.find(id))
                .set(diners::imported_as.eq(digest))
                .execute(tx.sql)?;
        }
        if let Some(record) = &self.record {
            member_record::store(tx, &[(id, record.clone())])?;
        }
        if let Some(consent) = &self.consent {
            consent::import(tx, vec![(id, consent.clone())])?;
        }
        tx.announce(&[Event::MemberChanged(id)])
    }
}
