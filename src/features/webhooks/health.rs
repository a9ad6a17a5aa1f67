//! What a receiver's answers say of it: that it needs a rest, or that it is dead and the admins must be told.

use diesel::prelude::*;
use jiff::SignedDuration;
use ureq::http::StatusCode;

use super::delivery::{self, Delivery};
use super::webhook::{Webhook, WebhookState};
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::event::Event;
use crate::base::i18n::message;
use crate::features::accounts::{email, roles};
use crate::services::mail::Letter;
use crate::services::{audit, jobs};
use crate::store::Tx;
use crate::store::sql::schema::webhooks;

/// A receiver that is down is left alone for a tenth as long as its trouble has lasted, up to this.
const LONGEST_REST: SignedDuration = SignedDuration::from_mins(1);

pub(super) struct Attempted {
    pub delivery: Delivery,
    /// Or why there was none.
    pub status: Result<StatusCode, String>,
}

impl Attempted {
    pub fn is_delivered(&self) -> bool {
        self.status.as_ref().is_ok_and(StatusCode::is_success)
    }

    /// Any other failure is its refusal of this one event, and says nothing of the next.
    pub fn finds_it_down(&self) -> bool {
        match self.status {
            Ok(StatusCode::TOO_MANY_REQUESTS | StatusCode::GONE) | Err(_) => true,
            Ok(status) => status.is_server_error(),
        }
    }
}

/// Gives the end of the rest that it needs, if any. A test counts for nothing. `origin` is the site's, if it sends mail.
pub(super) fn judge(
    tx: &mut Tx,
    webhook: &Webhook,
    attempts: &[Attempted],
    origin: Option<&str>,
) -> Result<Option<Moment>> {
    let real: Vec<_> = attempts
        .iter()
        .filter(|attempt| attempt.delivery.event_id.is_some())
        .collect();
    let Some(last) = real.last() else {
        return Ok(None);
    };
    let (mut failures, mut since) = (webhook.failures, webhook.failing_since);
    for attempt in &real {
        if failures == 0 {
            since = tx.now;
        }
        failures = if attempt.is_delivered() {
            0
        } else {
            failures + 1
        };
    }
    diesel::update(webhooks::table.find(webhook.id))
        .set((
            webhooks::failures.eq(failures),
            webhooks::failing_since.eq(since),
        ))
        .execute(tx.sql)?;
    if last.status == Ok(StatusCode::GONE) || delivery::is_hopeless(failures, since, tx.now) {
        turn_off(tx, webhook, origin)?;
        return Ok(Some(tx.now));
    }
    let trouble = tx.now.timestamp().duration_since(since.timestamp());
    Ok(last
        .finds_it_down()
        .then(|| tx.now + (trouble / 10).min(LONGEST_REST)))
}

pub(super) fn forget_failures(tx: &mut Tx, webhook: &Webhook) -> QueryResult<()> {
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::failures.eq(0))
        .execute(tx.sql)?;
    Ok(())
}

fn turn_off(tx: &mut Tx, webhook: &Webhook, origin: Option<&str>) -> Result<()> {
    if webhook.state != WebhookState::On {
        return Ok(());
    }
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::state.eq(WebhookState::Dead))
        .execute(tx.sql)?;
    let (admins, host) = (roles::active_admins(tx.sql)?, webhook.host());
    for admin in admins {
        tx.announce(&[Event::WebhookDied {
            webhook: webhook.id,
            admin,
        }])?;
        let (Some(origin), Some((address, language))) = (origin, email::of_diner(tx.sql, admin)?)
        else {
            continue;
        };
        let url = format!("{origin}{}", webhook.path());
        let subject = message("mail-webhook-subject").with("host", &host);
        let body = message("mail-webhook-body")
            .with("host", &host)
            .with("url", &url);
        let letter = Letter::new(admin, &address, language, subject, body);
        jobs::enqueue(tx, &letter.with_button(&url, "see-deliveries"))?;
    }
    audit::act("audit-webhook-off")
        .because(&host)
        .record(tx, None)
}
