//! Speaking to the mail server. lettre's own transport does not say which command was refused, and only a refusal
//! of the recipient is final.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use lettre::address::Envelope;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{SmtpConnection, Tls, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use lettre::transport::smtp::{self, SMTP_PORT, SUBMISSION_PORT, SUBMISSIONS_PORT};
use percent_encoding::percent_decode_str;
use url::Url;

use super::undelivered::Undelivered;

/// Giving up sooner makes duplicates (RFC 5321, 4.5.3.2.6).
const USUAL_PATIENCE: Duration = Duration::from_mins(10);

/// Many relays take no more.
const LETTERS_PER_CONNECTION: usize = 100;
/// After a longer pause, a router on the way may have forgotten the connection.
const LONGEST_IDLE: Duration = Duration::from_secs(30);

thread_local! {
    static KEPT: Cell<Option<Kept>> = const { Cell::new(None) };
}

struct Kept {
    connection: SmtpConnection,
    letters: usize,
    used_at: Instant,
}

impl Kept {
    fn if_usable(mut self) -> Option<Self> {
        (self.used_at.elapsed() < LONGEST_IDLE && self.connection.test_connected()).then_some(self)
    }
}

pub struct Relay {
    host: String,
    port: u16,
    tls: Tls,
    credentials: Option<Credentials>,
    greeting: ClientId,
    pub patience: Duration,
}

impl Relay {
    /// Large relays refuse a client that greets them with an address. A path in the URL replaces `own_name`.
    pub fn at(url: &str, own_name: &str) -> anyhow::Result<Self> {
        let url = Url::parse(url)?;
        let host = url.host_str().context("it has no host")?.to_owned();
        let secured = || TlsParameters::new(host.clone());
        let asked = url.query_pairs().find(|(name, _)| name == "tls");
        let (tls, usual_port) = match (url.scheme(), asked.map(|(_, mode)| mode).as_deref()) {
            ("smtps", _) => (Tls::Wrapper(secured()?), SUBMISSIONS_PORT),
            ("smtp", Some("required")) => (Tls::Required(secured()?), SUBMISSION_PORT),
            ("smtp", Some("opportunistic")) => (Tls::Opportunistic(secured()?), SUBMISSION_PORT),
            ("smtp", None) => (Tls::None, SMTP_PORT),
            _ => bail!("expected smtps://host, smtp://host?tls=required or smtp://host"),
        };
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let name = match url.path().trim_matches('/') {
            "" => own_name,
            named => named,
        };
        Ok(Self {
            port: url.port().unwrap_or(usual_port),
            credentials: url
                .password()
                .map(|password| Credentials::new(decoded(url.username()), decoded(password))),
            greeting: ClientId::Domain(name.to_owned()),
            patience: USUAL_PATIENCE,
            host,
            tls,
        })
    }

    pub fn send(&self, mail: &lettre::Message) -> Result<(), Undelivered> {
        let mut connection = self.connect()?;
        let sent = transfer(&mut connection, mail.envelope(), &mail.formatted());
        connection.abort();
        sent
    }

    /// For letters in bulk. This thread keeps the connection for its next one.
    pub fn send_and_stay(&self, mail: &lettre::Message) -> Result<(), Undelivered> {
        let mut kept = match KEPT.take().and_then(Kept::if_usable) {
            Some(kept) => kept,
            None => Kept {
                connection: self.connect()?,
                letters: 0,
                used_at: Instant::now(),
            },
        };
        let sent = transfer(&mut kept.connection, mail.envelope(), &mail.formatted());
        kept.letters += 1;
        kept.used_at = Instant::now();
        if sent.is_ok() && kept.letters < LETTERS_PER_CONNECTION {
            KEPT.set(Some(kept));
        } else {
            kept.connection.abort();
        }
        sent
    }

    fn connect(&self) -> Result<SmtpConnection, smtp::Error> {
        let wrapper = match &self.tls {
            Tls::Wrapper(parameters) => Some(parameters),
            _ => None,
        };
        let address = (self.host.as_str(), self.port);
        let mut connection =
            SmtpConnection::connect(address, Some(self.patience), &self.greeting, wrapper, None)?;
        match &self.tls {
            Tls::Required(parameters) => connection.starttls(parameters, &self.greeting)?,
            Tls::Opportunistic(parameters) if connection.can_starttls() => {
                connection.starttls(parameters, &self.greeting)?;
            }
            _ => {}
        }
        if let Some(credentials) = &self.credentials {
            connection.auth(DEFAULT_MECHANISMS, credentials)?;
        }
        Ok(connection)
    }
}

fn transfer(
    connection: &mut SmtpConnection,
    envelope: &Envelope,
    text: &[u8],
) -> Result<(), Undelivered> {
    let mut addresses = envelope.to().iter().chain(envelope.from());
    let options = if addresses.all(|address| address.to_string().is_ascii()) {
        Vec::new()
    } else {
        vec![MailParameter::SmtpUtfEight]
    };
    connection.command(Mail::new(envelope.from().cloned(), options))?;
    for recipient in envelope.to() {
        connection
            .command(Rcpt::new(recipient.clone(), Vec::new()))
            .map_err(Undelivered::on_naming_recipient)?;
    }
    connection.command(Data)?;
    connection.message(text)?;
    Ok(())
}
