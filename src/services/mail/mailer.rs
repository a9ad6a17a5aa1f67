//! From a letter to the message that a relay takes.

use std::time::Duration;

use anyhow::Context;
use lettre::Address;
use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, MultiPart};
use url::Host;

use super::Letter;
use super::layout::Letterhead;
use super::relay::Relay;
use super::undelivered::Undelivered;
use crate::base::config::{Config, given};
use crate::base::secrets;
use crate::web::site::Site;

pub struct Mailer {
    /// `None` in the demo, which prints its letters.
    relay: Option<Relay>,
    from: Mailbox,
    head: Letterhead,
}

impl Mailer {
    pub fn of(config: &Config, site: &Site) -> anyhow::Result<Self> {
        let domain = config.public_url.as_ref().and_then(|url| url.domain());
        let from = match &config.mail_from {
            Some(from) => from.clone(),
            None => Mailbox::new(
                Some(site.name.clone()),
                Address::new("potluck", domain.unwrap_or("localhost"))?,
            ),
        };
        let head = Letterhead::of(config, site);
        if config.prints_letters {
            return Ok(Self {
                relay: None,
                from,
                head,
            });
        }
        let url = given(&config.smtp_url).context("POTLUCK_SMTP_URL is not set")?;
        let relay = Relay::at(url, domain.unwrap_or(from.email.domain()))
            .context("POTLUCK_SMTP_URL is not an SMTP URL")?;
        Ok(Self {
            relay: Some(relay),
            from,
            head,
        })
    }

    pub fn with_patience(mut self, patience: Duration) -> Self {
        if let Some(relay) = &mut self.relay {
            relay.patience = patience;
        }
        self
    }

    /// Every try of one letter must give the same `name`. Mailboxes then show it once, if it arrives twice.
    pub fn send(self, letter: &Letter, name: &str) -> Result<(), Undelivered> {
        let mail = self
            .compose(letter, name)
            .map_err(Undelivered::unwritable)?;
        match self.relay {
            Some(relay) if letter.is_bulk => relay.send_and_stay(&mail),
            Some(relay) => relay.send(&mail),
            None => {
                println!(
                    "\nTo: {}\nSubject: {}\n\n{}\n",
                    letter.to, letter.subject, letter.body
                );
                Ok(())
            }
        }
    }

    fn compose(&self, letter: &Letter, name: &str) -> anyhow::Result<lettre::Message> {
        let header = |name, value: &str| {
            HeaderValue::new(HeaderName::new_from_ascii_str(name), value.to_owned())
        };
        // An address that was stored under older rules is left to the relay.
        let to = sendable(&letter.to).map_or_else(|| letter.to.parse(), Ok)?;
        let mut mail = lettre::Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, to))
            .subject(&letter.subject)
            .message_id(Some(format!(
                "<{}@{}>",
                &secrets::sha([name, &letter.to, &letter.subject].join("\n"))[..32],
                self.from.email.domain()
            )))
            .raw_header(header("Auto-Submitted", "auto-generated"));
        if let Some(link) = &letter.unsubscribe_link {
            mail = mail
                .raw_header(header("List-Unsubscribe", &format!("<{link}>")))
                .raw_header(header(
                    "List-Unsubscribe-Post",
                    "List-Unsubscribe=One-Click",
                ));
        }
        let html = self.head.lay_out(
            letter.language,
            letter.heading.as_ref().unwrap_or(&letter.subject),
            &letter.body,
            &letter.links,
        )?;
        Ok(mail.multipart(MultiPart::alternative_plain_html(letter.body.clone(), html))?)
    }
}

/// The address in ASCII, which every relay takes. `None` if it has no such form, or no domain with a dot in it.
pub fn sendable(address: &str) -> Option<Address> {
    let (user, domain) = address
        .rsplit_once('@')
        .filter(|(user, _)| user.is_ascii())?;
    match Host::parse(domain) {
        Ok(Host::Domain(domain)) if domain.contains('.') => Address::new(user, domain).ok(),
        _ => None,
    }
}
