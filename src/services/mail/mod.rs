//! Outgoing mail.

pub mod failures;
mod layout;
mod mailer;
pub mod pace;
mod relay;
mod undelivered;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

use self::failures::Failure;
use self::layout::Link;
pub use self::layout::Photo;
pub use self::mailer::{Mailer, sendable};
use super::jobs::{self, Attempt, Job, Retries, StoredJob};
use super::site_settings;
use crate::base::config::{Config, given};
use crate::base::error::Result;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;

/// The last try comes four days after the first, as RFC 5321 (4.5.4.1) asks.
pub const RETRIES: Retries = Retries {
    first_wait: SignedDuration::from_mins(1),
    longest_wait: SignedDuration::from_hours(3),
    most_attempts: 40,
    longest_run: SignedDuration::from_mins(30),
};

/// Queue it as a job. A job whose words could go out of date while it waits makes one when it runs, and sends it.
#[derive(Serialize, Deserialize)]
pub struct Letter {
    /// `None` for a letter that admins must never see among the failures, nor send again.
    diner: Option<DinerId>,
    to: String,
    subject: String,
    body: String,
    #[serde(default)]
    unsubscribe_link: Option<String>,
    #[serde(default)]
    language: Language,
    /// Otherwise the subject heads the HTML part.
    #[serde(default)]
    heading: Option<String>,
    #[serde(default)]
    links: Vec<Link>,
    #[serde(skip)]
    is_bulk: bool,
}

#[derive(PartialEq)]
pub enum Delivery {
    Accepted,
    RecipientRefused,
}

impl Letter {
    pub fn new(
        diner: impl Into<Option<DinerId>>,
        to: &str,
        language: Language,
        subject: Message,
        body: Message,
    ) -> Self {
        Self {
            diner: diner.into(),
            to: to.to_owned(),
            subject: subject.in_language(language).to_string(),
            body: body.in_language(language).to_string(),
            unsubscribe_link: None,
            language,
            heading: None,
            links: Vec::new(),
            is_bulk: false,
        }
    }

    pub fn with_heading(self, heading: Message) -> Self {
        Self {
            heading: Some(heading.in_language(self.language).to_string()),
            ..self
        }
    }

    /// `url` must be a line of the body. `label` is a catalogue key.
    pub fn with_button(self, url: &str, label: &'static str) -> Self {
        self.with_photo_and_button(None, url, label)
    }

    pub fn with_photo_and_button(
        mut self,
        photo: Option<Photo>,
        url: &str,
        label: &'static str,
    ) -> Self {
        self.links.push(Link {
            is_button: true,
            photo,
            ..self.small_link(url, label)
        });
        self
    }

    /// As [`Self::with_button`], in small print.
    pub fn with_link(mut self, url: &str, label: &'static str) -> Self {
        self.links.push(self.small_link(url, label));
        self
    }

    fn small_link(&self, url: &str, label: &'static str) -> Link {
        Link {
            url: url.to_owned(),
            label: message(label).in_language(self.language).to_string(),
            is_button: false,
            photo: None,
        }
    }

    /// A POST to `link` must end the subscription (RFC 8058).
    pub fn with_unsubscribe_link(self, link: String) -> Self {
        Self {
            unsubscribe_link: Some(link.clone()),
            ..self.with_link(&link, "mail-unsubscribe")
        }
    }

    /// More like it will follow, and may share its connection to the relay.
    pub fn in_bulk(self) -> Self {
        Self {
            is_bulk: true,
            ..self
        }
    }

    /// An error means that it is worth another try. `again` is the job that an admin may queue if it is given up.
    pub fn send(&self, attempt: &Attempt, again: &impl Job) -> Result<Delivery> {
        let (jobs::Context { store, config, .. }, job_id) = (attempt.context, attempt.id);
        let site = store.read_blocking(|db| site_settings::site(db.sql, config))?;
        let Err(undelivered) = Mailer::of(config, &site)?.send(self, &attempt.job_name()) else {
            if !attempt.is_first {
                store.write_blocking(move |tx| failures::forget(tx, job_id))?;
            }
            return Ok(Delivery::Accepted);
        };
        if let Some(diner_id) = self.diner {
            let again = StoredJob::of(again)?;
            let failure = Failure {
                job_id,
                diner_id,
                subject: self.subject.clone(),
                reason: undelivered.to_string().chars().take(500).collect(),
                failed_at: store.now(),
                job_kind: Some(again.kind),
                job_payload: Some(again.payload),
            };
            store.write_blocking(move |tx| failures::note(tx, &failure))?;
        }
        if !undelivered.is_final {
            return Err(anyhow::Error::from(undelivered).into());
        }
        tracing::error!("job {job_id}'s letter was refused for good: {undelivered}");
        Ok(Delivery::RecipientRefused)
    }
}

impl Job for Letter {
    const KIND: &'static str = "send_letter";
    const RETRIES: Retries = RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        self.send(attempt, &self).map(drop)
    }

    fn owner(&self) -> Option<DinerId> {
        self.diner
    }

    fn can_run(config: &Config) -> bool {
        is_set_up(config)
    }
}

pub fn is_set_up(config: &Config) -> bool {
    config.prints_letters || given(&config.smtp_url).is_some()
}
