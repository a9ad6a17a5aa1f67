//! Sending one message to one browser's push service (RFC 8030), encrypted for that browser (RFC 8291).

use anyhow::{Context as _, anyhow};
use jiff::SignedDuration;
use serde_json::json;
use ureq::http::header::{AUTHORIZATION, RETRY_AFTER};
use ureq::http::{Request, StatusCode};
use web_push_native::jwt_simple::algorithms::ES256KeyPair;

use super::identity;
use super::pauses::Service;
use super::subscriptions::{self, Browser, Subscription};
use super::topics::Topic;
use crate::base::clock::Moment;
use crate::base::error::Result;
use crate::base::i18n::Language;
use crate::features::accounts::language;
use crate::services::jobs::{Context, Retries};
use crate::services::site_settings;

pub const RETRIES: Retries = Retries {
    first_wait: SignedDuration::from_secs(30),
    longest_wait: SignedDuration::from_mins(30),
    most_attempts: 8,
    longest_run: SignedDuration::from_mins(1),
};
/// Of each kind of job. A service that does not answer holds one until it is paused.
pub const THREADS: usize = 6;
/// Of a title, and of a body. A whole message must fit in 4 KB.
const MOST_CHARS: usize = 300;

/// What the phone shows.
pub struct Notice {
    pub title: String,
    pub body: String,
    /// Where a tap leads. A later notice with the same path takes this one's place.
    pub path: String,
    /// A phone that is off until then does not get it.
    pub expires_at: Moment,
}

pub enum Outcome {
    Sent,
    /// Nobody wants it any more, or the service will never take it.
    Dropped,
    PutOff(Moment),
}

/// A browser that wants a topic, at a service that can be asked now.
pub struct Receiver {
    pub language: Language,
    browser: Browser,
    subscription: Subscription,
    identity: ES256KeyPair,
    icon: String,
}

impl Receiver {
    /// If there is none, it gives what becomes of the message.
    pub fn find(
        context: &Context,
        browser: Browser,
        topic: Topic,
    ) -> Result<Result<Self, Outcome>> {
        context.store.read_blocking(|db| {
            let Some(subscription) = subscriptions::find(db, browser, topic)? else {
                return Ok(Err(Outcome::Dropped));
            };
            if let Some(until) = Service::of(&subscription.endpoint).paused_until(db)? {
                return Ok(Err(Outcome::PutOff(until)));
            }
            Ok(Ok(Self {
                language: language::of(db.sql, browser.diner)?,
                browser,
                subscription,
                identity: identity::stored(db.sql)?.context("the site has no key for push")?,
                icon: site_settings::site(db.sql, &context.config)?.app_icon(),
            }))
        })
    }

    /// An error means that it is worth another try.
    pub fn send(self, context: &Context, notice: &Notice) -> Result<Outcome> {
        let (store, service) = (&context.store, Service::of(&self.subscription.endpoint));
        let reply = match context.outbound.send(self.request(context, notice)?) {
            Ok(reply) => reply,
            Err(error) => {
                if let ureq::Error::Timeout(_) = error {
                    store.write_blocking(move |tx| service.pause(tx, ""))?;
                }
                return Err(anyhow!("a push service can't be reached: {error}").into());
            }
        };
        match reply.status() {
            status if status.is_success() => Ok(Outcome::Sent),
            StatusCode::NOT_FOUND | StatusCode::GONE => {
                store.write_blocking(move |tx| {
                    subscriptions::remove(tx, self.browser.diner, &self.subscription.endpoint)
                })?;
                Ok(Outcome::Dropped)
            }
            StatusCode::TOO_MANY_REQUESTS => {
                let asked = reply
                    .headers()
                    .get(RETRY_AFTER)
                    .and_then(|value| value.to_str().ok());
                let asked = asked.unwrap_or_default().to_owned();
                store
                    .write_blocking(move |tx| service.pause(tx, &asked))
                    .map(Outcome::PutOff)
            }
            status if status.is_server_error() => {
                Err(anyhow!("a push service answered {status}").into())
            }
            status => {
                tracing::warn!("a push service refused a message with {status}");
                Ok(Outcome::Dropped)
            }
        }
    }

    fn request(&self, context: &Context, notice: &Notice) -> anyhow::Result<Request<Vec<u8>>> {
        let start_of = |text: &str| text.chars().take(MOST_CHARS).collect::<String>();
        let message = json!({
            "title": start_of(&notice.title),
            "body": start_of(&notice.body),
            "path": notice.path,
            "icon": self.icon,
            "language": self.language.tag(),
        });
        let life = notice
            .expires_at
            .timestamp()
            .duration_since(context.store.now().timestamp());
        let builder = self
            .subscription
            .builder()
            .context("a subscription can't be read")?;
        let mut request = builder
            .with_valid_duration(life.max(SignedDuration::ZERO).unsigned_abs())
            .build(message.to_string())?;
        let signed = identity::authorization(
            &self.identity,
            &self.subscription.endpoint,
            &context.config.origin(),
        )?;
        request.headers_mut().insert(AUTHORIZATION, signed.parse()?);
        Ok(request)
    }
}
