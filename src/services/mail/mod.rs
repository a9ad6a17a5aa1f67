//! Outgoing mail.

mod mailer;

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};

pub use self::mailer::Mailer;
use super::feature::Feature;
use super::jobs::{self, Attempt, Job, JobKind, Retries};
use super::site_settings;
use crate::base::config::{Config, given};
use crate::base::error::Result;
use crate::base::i18n::{Language, Message};
use crate::base::ids::DinerId;

pub static FEATURE: Feature = Feature {
    jobs: &[JobKind::of::<Letter>()],
    ..Feature::EMPTY
};

/// The last try comes about four hours after the first.
pub const RETRIES: Retries = Retries {
    first_wait: SignedDuration::from_mins(1),
    longest_wait: SignedDuration::from_hours(3),
    most_attempts: 9,
};

/// Queue it as a job. A job whose words could go out of date while it waits makes one when it runs, and sends it.
#[derive(Serialize, Deserialize)]
pub struct Letter {
    diner: DinerId,
    to: String,
    subject: String,
    body: String,
    #[serde(default)]
    unsubscribe_link: Option<String>,
}

impl Letter {
    pub fn new(
        diner: DinerId,
        to: &str,
        language: Language,
        subject: Message,
        body: Message,
    ) -> Self {
        Self {
            diner,
            to: to.to_owned(),
            subject: subject.in_language(language).to_string(),
            body: body.in_language(language).to_string(),
            unsubscribe_link: None,
        }
    }

    /// A POST to `link` must end the subscription (RFC 8058).
    pub fn with_unsubscribe_link(self, link: String) -> Self {
        Self {
            unsubscribe_link: Some(link),
            ..self
        }
    }
    /// Now, and not through the queue.
    pub fn send(&self, context: &jobs::Context) -> Result<()> {
        let site = context
            .store
            .read_blocking(|db| site_settings::site(db.sql, &context.config))?;
        Ok(Mailer::of(&context.config, &site.name)?.send(self)?)
    }
}

impl Job for Letter {
    const KIND: &'static str = "send_letter";
    const RETRIES: Retries = RETRIES;

    fn run(self, attempt: &Attempt) -> Result<()> {
        self.send(attempt.context)
    }

    fn owner(&self) -> Option<DinerId> {
        Some(self.diner)
    }

    fn can_run(config: &Config) -> bool {
        is_set_up(config)
    }
}

pub fn is_set_up(config: &Config) -> bool {
    given(&config.smtp_url).is_some()
}
