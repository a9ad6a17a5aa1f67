//! Speaking to the mail server.

use std::time::Duration;

use anyhow::Context;
use lettre::message::Mailbox;
use lettre::message::header::{ContentType, HeaderName, HeaderValue};
use lettre::{Address, SmtpTransport, Transport};

use super::Letter;
use crate::base::config::{Config, given};
use crate::base::secrets;

const SMTP_PATIENCE: Duration = Duration::from_secs(15);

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

    pub(super) fn send(&self, letter: &Letter) -> anyhow::Result<()> {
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
