//! Outgoing mail. It is queued in the transaction that calls for it, and sent by whichever server gets to it.

use std::time::Duration;

use anyhow::Context;
use diesel::prelude::*;
use jiff::SignedDuration;
use lettre::message::Mailbox;
use lettre::message::header::ContentType;
use lettre::{Address, SmtpTransport, Transport};

use crate::base::config::{Config, given};
use crate::base::error::Result;
use crate::base::i18n::{Language, Message};
use crate::base::ids::DinerId;
use crate::store::sql::schema::outbox;
use crate::store::{Store, Tx};

/// Each wait doubles from a minute, so the last try comes about four hours after the first.
const ATTEMPTS: i64 = 9;

pub struct Letter<'a> {
    pub diner: DinerId,
    pub to: &'a str,
    pub language: Language,
    pub subject: Message,
    pub body: Message,
}

pub fn is_set_up(config: &Config) -> bool {
    given(&config.smtp_url).is_some()
}

pub fn queue(tx: &mut Tx, letter: Letter) -> QueryResult<()> {
    let row = (
        outbox::diner_id.eq(letter.diner),
        outbox::recipient.eq(letter.to),
        outbox::subject.eq(letter.subject.in_language(letter.language).to_string()),
        outbox::body.eq(letter.body.in_language(letter.language).to_string()),
        outbox::attempts.eq(0),
        outbox::due_at.eq(tx.now),
    );
    diesel::insert_into(outbox::table).values(row).execute(tx.sql).map(drop)
}

pub fn forget(tx: &mut Tx, diner: DinerId) -> QueryResult<()> {
    diesel::delete(outbox::table.filter(outbox::diner_id.eq(diner))).execute(tx.sql).map(drop)
}

pub struct Mailer {
    transport: SmtpTransport,
    from: Mailbox,
}

impl Mailer {
    pub fn of(config: &Config) -> anyhow::Result<Option<Self>> {
        let Some(url) = given(&config.smtp_url) else { return Ok(None) };
        let transport = SmtpTransport::from_url(url).context("POTLUCK_SMTP_URL is not an SMTP URL")?;
        let domain = config.public_url.as_ref().and_then(|url| url.domain()).unwrap_or("localhost");
        let from = match &config.mail_from {
            Some(from) => from.clone(),
            None => Mailbox::new(Some(config.site_name.clone()), Address::new("potluck", domain)?),
        };
        Ok(Some(Self { transport: transport.timeout(Some(Duration::from_secs(15))).build(), from }))
    }

    pub fn send_what_is_due(&self, store: &Store) -> Result<()> {
        let due = |db: &mut crate::store::Reader| {
            Ok(outbox::table
                .filter(outbox::due_at.le(db.now))
                .select(outbox::id)
                .limit(100)
                .load::<i64>(db.sql)?)
        };
        for id in store.read_blocking(due)? {
            let Some(queued) = store.write_blocking(move |tx| claim(tx, id))? else { continue };
            let sent =
                self.send(&queued).inspect_err(|error| tracing::warn!("mail {id} was not sent: {error}"));
            if sent.is_ok() || queued.attempts + 1 >= ATTEMPTS {
                store
                    .write_blocking(move |tx| Ok(diesel::delete(outbox::table.find(id)).execute(tx.sql)?))?;
            }
        }
        Ok(())
    }

    fn send(&self, queued: &Queued) -> anyhow::Result<()> {
        let mail = lettre::Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, queued.recipient.parse()?))
            .subject(&queued.subject)
            .message_id(Some(format!("<{}@{}>", crate::base::secrets::token(), self.from.email.domain())))
            .header(ContentType::TEXT_PLAIN)
            .body(queued.body.clone())?;
        self.transport.send(&mail)?;
        Ok(())
    }
}

#[derive(Queryable, Selectable)]
#[diesel(table_name = outbox)]
struct Queued {
    recipient: String,
    subject: String,
    body: String,
    attempts: i64,
}

/// Puts the letter's next try in the future, so that no other server sends it meanwhile.
fn claim(tx: &mut Tx, id: i64) -> Result<Option<Queued>> {
    let due = outbox::table.find(id).filter(outbox::due_at.le(tx.now));
    let Some(queued) = due.select(Queued::as_select()).first::<Queued>(tx.sql).optional()? else {
        return Ok(None);
    };
    let retry_at = tx.now + SignedDuration::from_mins(1 << queued.attempts);
    let claimed = (outbox::attempts.eq(queued.attempts + 1), outbox::due_at.eq(retry_at));
    diesel::update(outbox::table.find(id)).set(claimed).execute(tx.sql)?;
    Ok(Some(queued))
}
