//! Speaking to the mail server.

use std::time::Duration;

use anyhow::Context;
use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue, MIME_VERSION_1_0};
use lettre::transport::smtp::extension::ClientId;
use lettre::transport::smtp::{self, SmtpTransportBuilder};
use lettre::{Address, SmtpTransport, Transport};
use url::Host;

use super::Letter;
use crate::base::config::{Config, given};
use crate::base::secrets;

/// Giving up sooner makes duplicates (RFC 5321, 4.5.3.2.6).
const PATIENCE: Duration = Duration::from_mins(10);
const MAILBOX_REFUSALS: [u16; 3] = [550, 551, 553];
/// Relays also give those codes for a spent quota or an unverified sender. Of RFC 3463's, these blame the recipient.
const RECIPIENTS_FAULTS: [&str; 5] = ["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.2.1"];

pub struct Mailer {
    transport: SmtpTransportBuilder,
    from: Mailbox,
}

#[derive(Debug, thiserror::Error)]
#[error("{reason}")]
pub struct Undelivered {
    reason: String,
    pub is_final: bool,
}

impl From<smtp::Error> for Undelivered {
    fn from(error: smtp::Error) -> Self {
        let reason = error.to_string();
        let is_mailbox = error
            .status()
            .is_some_and(|code| MAILBOX_REFUSALS.contains(&code.into()));
        let finer_code = reason
            .split_whitespace()
            .find(|word| word.starts_with("5."));
        Self {
            is_final: is_mailbox && finer_code.is_none_or(|code| RECIPIENTS_FAULTS.contains(&code)),
            reason,
        }
    }
}

impl Mailer {
    pub fn of(config: &Config, site_name: &str) -> anyhow::Result<Self> {
        let url = given(&config.smtp_url).context("POTLUCK_SMTP_URL is not set")?;
        let transport =
            SmtpTransport::from_url(url).context("POTLUCK_SMTP_URL is not an SMTP URL")?;
        let domain = config.public_url.as_ref().and_then(|url| url.domain());
        let from = match &config.mail_from {
            Some(from) => from.clone(),
            None => Mailbox::new(
                Some(site_name.to_owned()),
                Address::new("potluck", domain.unwrap_or("localhost"))?,
            ),
        };
        // Large relays refuse a client that greets them with an address. A path in the URL is a name too.
        let named_in_url = url::Url::parse(url)?.path().trim_matches('/').to_owned();
        let name = if named_in_url.is_empty() {
            domain.unwrap_or(from.email.domain()).to_owned()
        } else {
            named_in_url
        };
        Ok(Self {
            transport: transport
                .hello_name(ClientId::Domain(name))
                .timeout(Some(PATIENCE)),
            from,
        })
    }

    pub fn with_patience(self, patience: Duration) -> Self {
        Self {
            transport: self.transport.timeout(Some(patience)),
            ..self
        }
    }

    pub fn send(self, letter: &Letter) -> Result<(), Undelivered> {
        let mail = self.compose(letter).map_err(|error| Undelivered {
            reason: error.to_string(),
            is_final: true,
        })?;
        self.transport.build().send(&mail)?;
        Ok(())
    }

    fn compose(&self, letter: &Letter) -> anyhow::Result<lettre::Message> {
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
                secrets::token(),
                self.from.email.domain()
            )))
            .header(MIME_VERSION_1_0)
            .header(ContentType::TEXT_PLAIN)
            .raw_header(header("Auto-Submitted", "auto-generated"));
        if let Some(link) = &letter.unsubscribe_link {
            mail = mail
                .raw_header(header("List-Unsubscribe", &format!("<{link}>")))
                .raw_header(header(
                    "List-Unsubscribe-Post",
                    "List-Unsubscribe=One-Click",
                ));
        }
        Ok(mail.body(letter.body.clone())?)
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
