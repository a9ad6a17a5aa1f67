//! What admins do with webhooks.

use diesel::prelude::*;
use jiff::SignedDuration;
use url::Url;

use super::kind::Kinds;
use super::webhook::{self, Webhook, WebhookState};
use super::{delivery, health, log, signature};
use crate::base::clock::{Moment, days};
use crate::base::config::Config;
use crate::base::error::{Error, Reason, Refusal, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::{outbound, text};
use crate::services::audit;
use crate::store::Tx;
use crate::store::sql::schema::webhooks;

/// Each may have a thread.
const MOST_WEBHOOKS: usize = 10;
const MAX_URL: usize = 2000;
/// For so long after a change, the former secret signs too.
const OVERLAP: SignedDuration = days(1);

#[derive(Debug)]
pub struct NotSending;

impl Refusal for NotSending {
    fn reason(&self) -> Reason {
        Reason::Conflict(message("refused-webhook-not-sending"))
    }
}

pub fn parse_url(typed: &str, config: &Config) -> Result<String> {
    let is_fit = |url: &String| {
        url.len() <= MAX_URL && outbound::may_be_reachable(url, &config.private_targets)
    };
    let url = Url::parse(&text::plain(typed)).ok().map(String::from);
    url.filter(is_fit)
        .ok_or(Error::invalid("url", message("problem-webhook-url")))
}

/// It gets the events from now on. Its secret is made from `token`.
pub fn add(tx: &mut Tx, url: &str, kinds: Kinds, token: &str, admin: DinerId) -> Result<Webhook> {
    let others = webhook::all(tx.sql)?;
    if others.iter().any(|other| other.url == url) {
        return Err(Error::invalid("url", message("problem-webhook-twice")));
    }
    if others.len() >= MOST_WEBHOOKS {
        let problem = message("problem-too-many-webhooks").number(MOST_WEBHOOKS);
        return Err(Error::invalid("url", problem));
    }
    let row = (
        webhooks::url.eq(url),
        webhooks::kinds.eq(kinds),
        webhooks::secret.eq(signature::secret_from(token)),
        webhooks::maker_id.eq(admin),
        webhooks::queued_through.eq(log::newest_id(tx.sql)?),
    );
    diesel::insert_into(webhooks::table)
        .values(row)
        .execute(tx.sql)?;
    let id = tx.sql.last_insert_id()?;
    let added = webhook::requested(tx.sql, id)?;
    log_act(tx, "audit-webhook-added", &added, admin)?;
    Ok(added)
}

pub fn choose_kinds(tx: &mut Tx, webhook: &Webhook, kinds: Kinds, admin: DinerId) -> Result<()> {
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::kinds.eq(kinds))
        .execute(tx.sql)?;
    log_act(tx, "audit-webhook-kinds", webhook, admin)
}

pub fn change_secret(tx: &mut Tx, webhook: &Webhook, token: &str, admin: DinerId) -> Result<()> {
    diesel::update(webhooks::table.find(webhook.id))
        .set((
            webhooks::secret.eq(signature::secret_from(token)),
            webhooks::former_secret.eq(&webhook.secret),
            webhooks::former_until.eq(tx.now + OVERLAP),
        ))
        .execute(tx.sql)?;
    log_act(tx, "audit-webhook-secret", webhook, admin)
}

pub fn pause(tx: &mut Tx, webhook: &Webhook, admin: DinerId) -> Result<()> {
    if webhook.state == WebhookState::Paused {
        return Ok(());
    }
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::state.eq(WebhookState::Paused))
        .execute(tx.sql)?;
    log_act(tx, "audit-webhook-off", webhook, admin)
}

/// It then catches up. One that is stopped is adopted too.
pub fn resume(tx: &mut Tx, webhook: &Webhook, admin: DinerId) -> Result<()> {
    if webhook.is_sending() {
        return Ok(());
    }
    let (maker, act) = if webhook.is_stopped() {
        (admin, "audit-webhook-adopted")
    } else {
        (webhook.maker.id(), "audit-webhook-on")
    };
    diesel::update(webhooks::table.find(webhook.id))
        .set((
            webhooks::state.eq(WebhookState::On),
            webhooks::maker_id.eq(maker),
        ))
        .execute(tx.sql)?;
    health::forget_failures(tx, webhook)?;
    delivery::start_undelivered_again(tx, webhook)?;
    end_rest(tx, webhook)?;
    log_act(tx, act, webhook, admin)
}

pub fn delete(tx: &mut Tx, webhook: &Webhook, admin: DinerId) -> Result<()> {
    diesel::delete(webhooks::table.find(webhook.id)).execute(tx.sql)?;
    log_act(tx, "audit-webhook-deleted", webhook, admin)
}

pub fn send_test(tx: &mut Tx, webhook: &Webhook, admin: DinerId) -> Result<()> {
    ensure_sending(webhook)?;
    delivery::queue_test(tx, webhook)?;
    end_rest(tx, webhook)?;
    log_act(tx, "audit-webhook-test", webhook, admin)
}

/// Says whether the delivery is still there.
pub fn resend(tx: &mut Tx, webhook: &Webhook, delivery: i64, admin: DinerId) -> Result<bool> {
    ensure_sending(webhook)?;
    if !delivery::start_again(tx, webhook, delivery)? {
        return Ok(false);
    }
    end_rest(tx, webhook)?;
    log_act(tx, "audit-webhook-resent", webhook, admin)?;
    Ok(true)
}

fn ensure_sending(webhook: &Webhook) -> Result<(), NotSending> {
    if webhook.is_sending() {
        Ok(())
    } else {
        Err(NotSending)
    }
}

fn end_rest(tx: &mut Tx, webhook: &Webhook) -> Result<()> {
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::rests_until.eq(Moment(0)))
        .execute(tx.sql)?;
    webhook::wake_couriers(tx);
    Ok(())
}

fn log_act(tx: &mut Tx, act: &'static str, webhook: &Webhook, admin: DinerId) -> Result<()> {
    audit::act(act)
        .because(&webhook.host())
        .record(tx, Some(admin))
}
