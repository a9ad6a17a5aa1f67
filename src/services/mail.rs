//! Outgoing mail.

use std::time::Duration;

use anyhow::Context;
use jiff::SignedDuration;
use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::{Address, SmtpTransport, Transport};
use serde::{Deserialize, Serialize};

use super::feature::Feature;
use super::jobs::{self, Attempt, Job, JobKind, Retries};
use super::site_settings;
use crate::base::config::{Config, given};
use crate::base::error::Result;
use crate::base::i18n::{Language, Message};
use crate::base::ids::DinerId;
use crate::base::secrets;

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
const SMTP_PATIENCE: Duration = Duration::from_secs(15);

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

pub struct Mailer {
    transport: SmtpTransport,
    from: Mailbox,
}

impl Mailer {
    pub fn of(config: &Config, site_name: &str) -> anyhow::Result<Self> {
        let url = given(&config.smtp_url).context("POTLUCK_SMTP_URL is not set")?;
        let transport =
            SmtpTransport::from_url(url).context("POTLUCK_SMTP_URL is not an SMTP URL")?;
        let domain = config
            .public_url
            .as_ref()
            .and_then(|url| url.domain())
            .unwrap_or("localhost");
        let from = match &config.mail_from {
            Some(from) => from.clone(),
            None => Mailbox::new(Some(site_name.to_owned()), Address::new("potluck", domain)?),
        };
        Ok(Self {
            transport: transport.timeout(Some(SMTP_PATIENCE)).build(),
            from,
        })
    }

    fn send(&self, letter: &Letter) -> anyhow::Result<()> {
        let mut mail = lettre::Message::builder();
        if let Some(link) = &letter.unsubscribe_link {
            let header =
                |name, value| HeaderValue::new(HeaderName::new_from_ascii_str(name), value);
            mail = mail
                .raw_header(header("List-Unsubscribe", format!("<{link}>")))
                .raw_header(header(
                    "List-Unsubscribe-Post",
                    "List-Unsubscribe=One-Click".to_owned(),
                ));
        }
        let mail = mail
            .from(self.from.clone())
            .to(Mailbox::new(None, letter.to.parse()?))
            .subject(&letter.subject)
            .message_id(Some(format!(
                "<{}@{}>",
                secrets::token(),
                self.from.email.domain()
            )))
            .header(ContentType::TEXT_PLAIN)
            .body(letter.body.clone())?;
        self.transport.send(&mail)?;
        Ok(())
    }
}
