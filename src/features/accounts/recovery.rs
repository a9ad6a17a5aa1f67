//! Getting back in without the password.

use serde::{Deserialize, Serialize};

use super::links::{self, Link, Purpose};
use super::password::Hash;
use super::refusal::AccountRefusal;
use super::{Diner, Role, diner, email};
use crate::base::error::Result;
use crate::base::i18n::{Language, message};
use crate::base::ids::DinerId;
use crate::services::jobs::{self, Attempt, Job};
use crate::services::mail::Letter;
use crate::services::{audit, site_settings};
use crate::store::{Reader, Tx};

/// A job, so that the request takes as long for a known address as for an unknown one.
#[derive(Serialize, Deserialize)]
pub struct MailReset {
    pub address: String,
    /// Its tag.
    pub language: String,
}

impl Job for MailReset {
    const KIND: &'static str = "mail_reset";

    fn run(self, attempt: &Attempt) -> Result<()> {
        let config = attempt.context.config.clone();
        let language = Language::of_tag(&self.language).unwrap_or_default();
        attempt.finish_with(move |tx| {
            for diner in email::owners(tx.sql, &self.address)? {
                let url = config.origin()
                    + &Link::new(Purpose::MailedReset, Some(diner.id())).issue(tx)?;
                let subject = message("mail-reset-subject")
                    .with("site", site_settings::site(tx.sql, &config)?.name);
                let body = message("mail-reset-body")
                    .with("handle", &diner.summary.handle)
                    .with("url", url);
                jobs::enqueue(
                    tx,
                    &Letter::new(diner.id(), &self.address, language, subject, body),
                )?;
            }
            Ok(())
        })
    }
}

pub fn issue_admins_link(tx: &mut Tx, diner: DinerId, admin: DinerId, token: &str) -> Result<()> {
    // They may have lost the role since their session was read, and with it their other links.
    if diner::get(tx.sql, admin)?.role != Role::Admin {
        return Err(AccountRefusal::Role.into());
    }
    diner::get(tx.sql, diner)?.ensure_person()?;
    Link {
        issued_by: Some(admin),
        ..Link::new(Purpose::AdminsReset, Some(diner))
    }
    .issue_with(tx, token)?;
    audit::act("audit-reset-link")
        .on_diner(diner)
        .record(tx, Some(admin))
}

pub fn owner_of_link(db: &mut Reader, token: &str) -> Result<Diner> {
    let link = links::peek(db.sql, db.now, Purpose::MailedReset, token)?;
    Ok(diner::get(db.sql, link.diner()?)?)
}

pub fn reset_password(tx: &mut Tx, token: &str, hash: &Hash) -> Result<Diner> {
    let link = links::spend(tx, Purpose::MailedReset, token)?;
    let id = link.diner()?;
    diner::set_password(tx, id, hash)?;
    if link.purpose == Purpose::AdminsReset {
        audit::act("audit-reset-link-used")
            .on_diner(id)
            .record(tx, link.issued_by)?;
    }
    Ok(diner::get(tx.sql, id)?)
}
