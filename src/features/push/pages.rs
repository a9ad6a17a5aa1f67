//! Turning push on and off for this browser, and choosing its topics.

use actix_web::web::{Data, ServiceConfig};
use actix_web::{HttpResponse, get, post};
use serde::Deserialize;
use serde_json::json;

use super::identity;
use super::subscriptions::{self, Browser, Subscription};
use super::topics::{self, Topic};
use crate::base::error::InField;
use crate::base::i18n::message;
use crate::features::accounts::{Viewer, diner, language};
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, PageResult};

const SETTINGS: &str = "/settings/news";

pub fn routes(site: &mut ServiceConfig) {
    site.service((state, turn_on, turn_off, choose_topics));
}

/// For the script: the key to subscribe with, and the endpoint that this browser has given, if any.
#[get("/settings/push.json")]
async fn state(me: Viewer, store: Db) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            identity::stored(db.sql)?,
            subscriptions::of_session(db.sql, me.session)?.map(|found| found.endpoint),
        ))
    });
    let (pair, endpoint) = found.await?;
    let pair = match pair {
        Some(pair) => pair,
        None => store.write(identity::stored_or_new).await?,
    };
    Ok(HttpResponse::Ok().json(json!({"key": identity::public_key(&pair), "endpoint": endpoint})))
}

#[post("/settings/push")]
async fn turn_on(
    press: Press,
    me: Viewer,
    Form(sent): Form<Subscription>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    sent.check(&press.config).in_field("endpoint")?;
    let (language, is_for_a_win) = (press.language, press.field("for_a_win").is_some());
    let saved = press.write(move |tx| {
        diner::ensure_active(tx, me.id)?;
        identity::stored_or_new(tx)?;
        language::note(tx, me.id, language)?;
        if is_for_a_win {
            topics::turn_on(tx, me.id, Topic::Win)?;
        }
        subscriptions::add(
            tx,
            Browser {
                diner: me.id,
                session: me.session,
            },
            &sent,
        )?;
        Ok(Answer::new(message("notice-push-on"), SETTINGS))
    });
    saved.await
}

#[post("/settings/push/off")]
async fn turn_off(press: Press, me: Viewer, Form(sent): Form<Subscription>) -> PageResult {
    let saved = press.write(move |tx| {
        subscriptions::remove(tx, me.id, &sent.endpoint)?;
        Ok(Answer::new(message("notice-push-off"), SETTINGS))
    });
    saved.await
}

#[derive(Deserialize)]
struct TopicsForm {
    #[serde(default)]
    topic: Vec<Topic>,
}

#[post("/settings/push/topics")]
async fn choose_topics(
    press: Press,
    me: Viewer,
    Form(sent): Form<TopicsForm>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Account, me.id)?;
    let saved = press.write(move |tx| {
        diner::ensure_active(tx, me.id)?;
        topics::choose(tx, me.id, &sent.topic)?;
        Ok(Answer::new(message("notice-topics-saved"), SETTINGS))
    });
    saved.await
}
