//! Getting back in without the password.

use serde::{Deserialize, Serialize};

use super::link_letter::{LinkLetter, Topic};
use super::link_purpose::Purpose;
use super::links::{self, Link};
use super::password::{self, Hash};
use super::refusal::AccountRefusal;
use super::{Diner, diner, email, roles};
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::base::ids::DinerId;
use crate::services::audit;
use crate::services::jobs::{self, Attempt, Job};
use crate::store::{Reader, Tx};

/// A job, so that the request takes as long for a known address as for an unknown one.
#[derive(Serialize, Deserialize)]
pub struct MailReset {
    pub address: String,
    pub language: Language,
}

impl Job for MailReset {
    const KIND: &'static str = "mail_reset";

    fn run(self, attempt: &Attempt) -> Result<()> {
        attempt.finish_with(move |tx| {
            for diner in email::owners(tx.sql, &self.address)? {
                let letter = LinkLetter {
                    topic: if diner.is_invited() {
                        Topic::RequestedInvitation
                    } else {
                        Topic::Reset
                    },
                    diner: diner.id(),
                    address: self.address.clone(),
                    language: self.language,
                };
                jobs::enqueue(tx, &letter)?;
            }
            Ok(())
        })
    }
}

/// What an admin's link does for this diner.
pub fn admins_link_purpose(diner: &Diner) -> Purpose {
    if diner.is_invited() {
        Purpose::Invitation
    } else {
        Purpose::AdminsReset
    }
}

pub fn issue_admins_link(tx: &mut Tx, diner: &Diner, admin: DinerId, token: &str) -> Result<()> {
    roles::ensure_admin(tx, admin)?;
    if diner.is_suspended() {
        return Err(AccountRefusal::Suspended.into());
    }
    diner.ensure_person()?;
    Link {
        issued_by: Some(admin),
        ..Link::new(admins_link_purpose(diner), Some(diner.id()))
    }
    .issue_with(tx, token)?;
    audit::act(if diner.is_invited() {
        "audit-invitation-link"
    } else {
        "audit-reset-link"
    })
    .on_diner(diner.id())
    .record(tx, Some(admin))
}

pub fn owner_of_link(db: &mut Reader, token: &str) -> Result<Diner> {
    let link = links::peek(db.sql, db.now, Purpose::MailedReset, token)?;
    Ok(diner::get(db.sql, link.diner()?)?)
}

pub fn reset_password(tx: &mut Tx, token: &str, hash: &Hash) -> Result<Diner> {
    let link = links::spend(tx, Purpose::MailedReset, token)?;
    let id = link.diner()?;
    password::set(tx, id, hash)?;
    if link.purpose == Purpose::AdminsReset {
        audit::act("audit-reset-link-used")
            .on_diner(id)
            .record(tx, link.issued_by)?;
    }
    Ok(diner::get(tx.sql, id)?)
}
