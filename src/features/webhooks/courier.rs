//! Sending. Each webhook that has something due gets a thread of its own, on one server, so none waits for another.

use std::time::{Duration, Instant};

use diesel::prelude::*;
use jiff::{SignedDuration, Timestamp};
use ureq::http::Request;
use ureq::http::header::{CONTENT_TYPE, USER_AGENT};

use super::body::EventBody;
use super::delivery::{self, Delivery};
use super::health::{self, Attempted};
use super::webhook::{self, Webhook};
use super::{log, signature};
use crate::base::clock::Moment;
use crate::base::error::{Error, Result, catch_panic};
use crate::services::jobs::Context;
use crate::services::mail;
use crate::store::sql::schema::webhooks;
use crate::store::{Reader, Tx};

/// Longer than a round can take. If its server dies, another takes the webhook over after this.
const LEASE: SignedDuration = SignedDuration::from_secs(20);
/// A round's results share a write, which also learns of a pause, a new secret or an erasure.
const MOST_IN_A_ROUND: i64 = 20;
const LONGEST_ROUND: Duration = Duration::from_secs(1);

struct Round {
    webhook: Webhook,
    parcels: Vec<(Delivery, EventBody)>,
}

pub(super) fn dispatch(context: &Context) -> Result<()> {
    for id in context.store.read_blocking(with_work)? {
        let first_round =
            context
                .store
                .write_blocking(move |tx| match webhook::find(tx.sql, id)? {
                    Some(webhook) if webhook.busy_until <= tx.now => next_round(tx, webhook),
                    _ => Ok(None),
                })?;
        if let Some(round) = first_round {
            let context = context.clone();
            std::thread::spawn(move || {
                if let Err(error) = catch_panic(|| work(&context, round)) {
                    tracing::error!("webhook {id} was interrupted, and will go on: {error}");
                }
            });
        }
    }
    Ok(())
}

fn with_work(db: &mut Reader) -> Result<Vec<i64>> {
    let mut idle = webhook::all(db.sql)?;
    idle.retain(|webhook| {
        webhook.is_sending() && db.now >= webhook.busy_until.max(webhook.rests_until)
    });
    if idle.is_empty() {
        return Ok(Vec::new());
    }
    let (newest_event, mut ids) = (log::newest_id(db.sql)?, Vec::new());
    for webhook in idle {
        if newest_event > webhook.queued_through
            || !delivery::due(db.sql, webhook.id, db.now, 1)?.is_empty()
        {
            ids.push(webhook.id);
        }
    }
    Ok(ids)
}

/// It takes the lease, or gives it up in the same write that finds nothing to do. So no event is left waiting.
fn next_round(tx: &mut Tx, webhook: Webhook) -> Result<Option<Round>> {
    if !webhook.is_sending() {
        return release(tx, &webhook, tx.now).map(|()| None);
    }
    // What it failed to take has been erased or given up since, so the time in between was no trouble of its own.
    if webhook.failures > 0 && !delivery::is_any_waiting(tx.sql, webhook.id)? {
        health::forget_failures(tx, &webhook)?;
    }
    let had_events = delivery::queue_next_events(tx, &webhook)?;
    let due = delivery::due(tx.sql, webhook.id, tx.now, MOST_IN_A_ROUND)?;
    if due.is_empty() && !had_events {
        return release(tx, &webhook, tx.now).map(|()| None);
    }
    diesel::update(webhooks::table.find(webhook.id))
        .set(webhooks::busy_until.eq(tx.now + LEASE))
        .execute(tx.sql)?;
    let ids: Vec<_> = due
        .iter()
        .filter_map(|delivery| delivery.event_id)
        .collect();
    let events = log::by_id(tx.sql, &ids)?;
    let mut bodies = EventBody::of_all(tx.sql, &events)?;
    let with_body = |delivery: Delivery| {
        let place = bodies
            .iter()
            .position(|body| Some(body.id) == delivery.event_id);
        let body = match place {
            Some(place) => bodies.swap_remove(place),
            None => EventBody::of_test(delivery.queued_at),
        };
        (delivery, body)
    };
    let parcels = due.into_iter().map(with_body).collect();
    Ok(Some(Round { webhook, parcels }))
}

fn release(tx: &mut Tx, webhook: &Webhook, rests_until: Moment) -> Result<()> {
    diesel::update(webhooks::table.find(webhook.id))
        .set((
            webhooks::busy_until.eq(Moment(0)),
            webhooks::rests_until.eq(rests_until),
        ))
        .execute(tx.sql)?;
    Ok(())
}

fn work(context: &Context, mut round: Round) -> Result<()> {
    let has_mail = mail::is_set_up(&context.config);
    loop {
        let (id, origin) = (round.webhook.id, context.config.origin());
        let attempts = send_all(context, round)?;
        let next = context.store.write_batch(move |tx| {
            let site = has_mail.then_some(origin.as_str());
            end_round(tx, id, &attempts, site)
        })?;
        match next {
            Some(next) => round = next,
            None => return Ok(()),
        }
    }
}

/// It stops early if the receiver is down.
fn send_all(context: &Context, round: Round) -> Result<Vec<Attempted>> {
    let (started, mut attempts) = (Instant::now(), Vec::new());
    for (delivery, body) in round.parcels {
        let request = signed_request(&round.webhook, &body, context.store.now())?;
        let status = match context.outbound.send(request) {
            Ok(reply) => Ok(reply.status()),
            Err(error) => Err(error.to_string()),
        };
        let attempt = Attempted { delivery, status };
        let is_last = attempt.finds_it_down() || started.elapsed() > LONGEST_ROUND;
        attempts.push(attempt);
        if is_last {
            break;
        }
    }
    Ok(attempts)
}

fn signed_request(webhook: &Webhook, event: &EventBody, now: Moment) -> Result<Request<Vec<u8>>> {
    let (id, body) = (event.id.to_string(), serde_json::to_string(event)?);
    // The receiver holds it against a real clock.
    let timestamp = Timestamp::now().as_second();
    let signature = signature::header(&webhook.secrets(now), &id, timestamp, &body)?;
    Request::post(&webhook.url)
        .header(CONTENT_TYPE, "application/json")
        .header(USER_AGENT, "Potluck")
        .header("webhook-id", id)
        .header("webhook-timestamp", timestamp)
        .header("webhook-signature", signature)
        .body(body.into_bytes())
        .map_err(Error::fault)
}

/// `origin` is the site's, if it sends mail.
fn end_round(
    tx: &mut Tx,
    id: i64,
    attempts: &[Attempted],
    origin: Option<&str>,
) -> Result<Option<Round>> {
    for attempt in attempts {
        let outcome = match &attempt.status {
            Ok(status) => format!("HTTP {}", status.as_u16()),
            Err(cause) => cause.clone(),
        };
        attempt
            .delivery
            .note_attempt(tx, attempt.is_delivered(), &outcome)?;
    }
    let Some(webhook) = webhook::find(tx.sql, id)? else {
        return Ok(None);
    };
    match health::judge(tx, &webhook, attempts, origin)? {
        Some(rests_until) => release(tx, &webhook, rests_until).map(|()| None),
        None => next_round(tx, webhook),
    }
}
