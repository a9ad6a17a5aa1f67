//! The browsers that have asked for push messages. A subscription ends with its session.

use base64::prelude::*;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use web_push_native::p256::PublicKey;
use web_push_native::{Auth, WebPushBuilder};

use super::topics::Topic;
use crate::base::clock::Moment;
use crate::base::config::Config;
use crate::base::error::Result;
use crate::base::i18n::{Message, message};
use crate::base::ids::DinerId;
use crate::base::{outbound, secrets};
use crate::features::accounts::{diner, sessions};
use crate::features::places::powers;
use crate::store::sql::conditions::{Condition, among};
use crate::store::sql::schema::push_subscriptions;
use crate::store::sql::visibility::visible;
use crate::store::{Reader, Sql, Tx};

const MAX_ENDPOINT: usize = 2000;
/// Her oldest then gets no more.
const MOST_PER_DINER: usize = 10;

/// One diner's sign-in on one browser.
#[derive(Clone, Copy, Queryable, Serialize, Deserialize)]
pub struct Browser {
    pub diner: DinerId,
    pub session: i64,
}

/// As a browser gives it. The keys are in base64url.
#[derive(Clone, Default, Deserialize, Queryable, Selectable, Insertable)]
#[diesel(table_name = push_subscriptions)]
#[serde(default)]
pub struct Subscription {
    pub endpoint: String,
    p256dh: String,
    auth: String,
}

impl Subscription {
    pub fn check(&self, config: &Config) -> Result<(), Message> {
        let is_in_bounds = self.endpoint.len() <= MAX_ENDPOINT
            && self.p256dh.len() <= 100
            && self.auth.len() <= 30;
        if is_in_bounds
            && self.builder().is_some()
            && outbound::may_be_reachable(&self.endpoint, &config.private_targets)
        {
            Ok(())
        } else {
            Err(message("problem-subscription"))
        }
    }

    pub(super) fn builder(&self) -> Option<WebPushBuilder> {
        let decode = |key: &str| {
            BASE64_URL_SAFE_NO_PAD
                .decode(key.trim_end_matches('='))
                .ok()
        };
        Some(WebPushBuilder::new(
            self.endpoint.parse().ok()?,
            PublicKey::from_sec1_bytes(&decode(&self.p256dh)?).ok()?,
            Auth::from_exact_iter(decode(&self.auth)?)?,
        ))
    }
}

/// It takes the place of the session's last one, and of whoever had this browser before.
pub fn add(tx: &mut Tx, browser: Browser, subscription: &Subscription) -> Result<()> {
    let digest = secrets::short_digest(&subscription.endpoint);
    let is_replaced = push_subscriptions::session_id
        .eq(browser.session)
        .or(push_subscriptions::endpoint_digest.eq(digest));
    diesel::delete(push_subscriptions::table.filter(is_replaced)).execute(tx.sql)?;
    let hers: Vec<i64> = push_subscriptions::table
        .filter(push_subscriptions::diner_id.eq(browser.diner))
        .order(push_subscriptions::session_id.desc())
        .select(push_subscriptions::session_id)
        .load(tx.sql)?;
    if let Some(oldest) = hers.get(MOST_PER_DINER - 1) {
        diesel::delete(push_subscriptions::table.find(oldest)).execute(tx.sql)?;
    }
    let row = (
        push_subscriptions::session_id.eq(browser.session),
        push_subscriptions::diner_id.eq(browser.diner),
        push_subscriptions::endpoint_digest.eq(digest),
        subscription,
    );
    diesel::insert_into(push_subscriptions::table)
        .values(row)
        .execute(tx.sql)?;
    Ok(())
}

pub fn remove(tx: &mut Tx, diner: DinerId, endpoint: &str) -> Result<()> {
    let hers = push_subscriptions::table.filter(push_subscriptions::diner_id.eq(diner));
    diesel::delete(
        hers.filter(push_subscriptions::endpoint_digest.eq(secrets::short_digest(endpoint))),
    )
    .execute(tx.sql)?;
    Ok(())
}

pub fn of_session(sql: &mut Sql, session: i64) -> QueryResult<Option<Subscription>> {
    push_subscriptions::table
        .find(session)
        .select(Subscription::as_select())
        .first(sql)
        .optional()
}

/// The one rule of which subscriptions get a message.
fn takes(topic: Topic, now: Moment) -> Condition {
    topic
        .is_wanted()
        .and_also(visible(push_subscriptions::diner_id))
        .and_also(sessions::is_unexpired("session_id", now))
}

pub fn browsers(
    sql: &mut Sql,
    now: Moment,
    diners: &[DinerId],
    topic: Topic,
) -> QueryResult<Vec<Browser>> {
    push_subscriptions::table
        .filter(among(push_subscriptions::diner_id, diners))
        .filter(takes(topic, now))
        .select((push_subscriptions::diner_id, push_subscriptions::session_id))
        .load(sql)
}

pub(super) fn find(
    db: &mut Reader,
    browser: Browser,
    topic: Topic,
) -> Result<Option<Subscription>> {
    let found = push_subscriptions::table
        .find(browser.session)
        .filter(push_subscriptions::diner_id.eq(browser.diner))
        .filter(takes(topic, db.now))
        .select(Subscription::as_select())
        .first(db.sql)
        .optional()?;
    Ok(match found {
        Some(_) if is_signed_out_as_organiser(db, browser)? => None,
        found => found,
    })
}

fn is_signed_out_as_organiser(db: &mut Reader, browser: Browser) -> Result<bool> {
    if !sessions::term(db.sql, browser.session)?.is_too_old_for_an_organiser(db.now) {
        return Ok(false);
    }
    let owner = diner::get(db.sql, browser.diner)?;
    Ok(powers::granted_to(db.sql, &owner)?.is_organiser())
}

pub fn erase(tx: &mut Tx, diner: DinerId) -> Result<()> {
    diesel::delete(push_subscriptions::table.filter(push_subscriptions::diner_id.eq(diner)))
        .execute(tx.sql)?;
    Ok(())
}

pub fn export(db: &mut Reader, diner: DinerId) -> Result<Value> {
    let hers = push_subscriptions::table.filter(push_subscriptions::diner_id.eq(diner));
    let endpoints: Vec<String> = hers.select(push_subscriptions::endpoint).load(db.sql)?;
    Ok(json!({"push_endpoints": endpoints}))
}
