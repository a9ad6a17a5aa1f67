//! Letters that carry a link. The link is made as the letter goes out, so it is never stored, and never stale.

use serde::{Deserialize, Serialize};

use super::language;
use super::link_purpose::Purpose;
use super::links::{self, Link};
use super::{consent, diner, invitation_letter, invitations};
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::{Language, message};
use crate::base::ids::DinerId;
use crate::services::jobs::{self, Attempt, Job, Retries};
use crate::services::mail::{self, Delivery, Letter};
use crate::services::site_settings;
use crate::store::Tx;

#[derive(Clone, Serialize, Deserialize)]
pub struct LinkLetter {
    pub topic: Topic,
    pub diner: DinerId,
    pub address: String,
    pub language: Language,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Topic {
    ConfirmEmail,
    Reset,
    /// Of a mailing, which a refusal of offers stops.
    Invitation,
    /// The member asked for a way in.
    RequestedInvitation,
    Download,
}

impl Job for LinkLetter {
    const KIND: &'static str = "mail_link";
    const RETRIES: Retries = mail::RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        let jobs::Context { store, config, .. } = attempt.context;
        let (job, config, is_first_try) = (self.clone(), config.clone(), attempt.is_first);
        let Some(letter) = store.write_blocking(move |tx| job.write(tx, &config, is_first_try))?
        else {
            return Ok(());
        };
        let invites = matches!(self.topic, Topic::Invitation | Topic::RequestedInvitation);
        if letter.send(attempt, &self)? == Delivery::Accepted && invites {
            attempt.finish_with(move |tx| invitations::note_mailed(tx, self.diner))?;
        }
        Ok(())
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.diner)
    }

    fn can_run(config: &Config) -> bool {
        mail::is_set_up(config)
    }
}

impl LinkLetter {
    /// `None` if the account has changed since, so that the link must not go to this address.
    fn write(&self, tx: &mut Tx, config: &Config, is_first_try: bool) -> Result<Option<Letter>> {
        let diner = diner::get(tx.sql, self.diner)?;
        let language = language::chosen_or(tx.sql, self.diner, self.language)?;
        let is_theirs = diner.email.as_ref() == Some(&self.address);
        let (is_due, purpose, subject, body, button) = match self.topic {
            Topic::ConfirmEmail => (
                links::pending_email(tx.sql, tx.now, self.diner)?.as_ref() == Some(&self.address),
                Purpose::ConfirmEmail,
                "mail-confirm-subject",
                message("mail-confirm-body"),
                "mail-confirm-button",
            ),
            Topic::Reset => (
                is_theirs && diner.is_active(),
                Purpose::MailedReset,
                "mail-reset-subject",
                message("mail-reset-body"),
                "mail-reset-button",
            ),
            Topic::Download => (
                is_theirs,
                Purpose::Download,
                "mail-data-subject",
                message("mail-data-body"),
                "download-data",
            ),
            Topic::Invitation | Topic::RequestedInvitation => (
                is_theirs
                    && diner.is_invited()
                    && (self.topic == Topic::RequestedInvitation
                        || consent::of(tx.sql, self.diner)?.is_none_or(|consent| consent.agrees)),
                Purpose::Invitation,
                "mail-invitation-subject",
                invitation_letter::body(&invitation_letter::own_lines(tx.sql, language)?),
                "mail-invitation-button",
            ),
        };
        if !is_due {
            return Ok(None);
        }
        let link = Link {
            email: Some(self.address.clone()),
            ..Link::new(purpose, Some(self.diner))
        };
        // An earlier try may have arrived after all, and the mailbox would then drop this one as its copy.
        let path = if is_first_try {
            link.issue(tx)?
        } else {
            link.issue_another(tx)?
        };
        let site = site_settings::site(tx.sql, config)?.name;
        let url = format!("{}{path}", config.origin());
        let body = body
            .with("site", &site)
            .with("name", &diner.summary.name)
            .with("handle", &diner.summary.handle)
            .with("url", &url);
        let subject = message(subject).with("site", site);
        Ok(Some(
            Letter::new(self.diner, &self.address, language, subject, body)
                .with_button(&url, button),
        ))
    }
}
