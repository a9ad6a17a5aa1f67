//! How a diner hears of things: on this device, by mail, and from which places.

use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::features::accounts::consent::{self, Consent, ConsentSource};
use crate::features::accounts::summary::DinerSummary;
use crate::features::accounts::{Viewer, diner};
use crate::features::announcements::mutes;
use crate::features::follows::rows;
use crate::features::notes::letter;
use crate::features::places::place;
use crate::features::push::topics::{self, Topic};
use crate::services::presses::{Answer, Press};
use crate::store::Reader;
use crate::web::forms::checkbox;
use crate::web::{Db, Form, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "settings/news.html")]
struct NewsPage<'a> {
    f: &'a Frame,
    choices: Choices,
    has_address: bool,
}

struct Choices {
    topics_off: Vec<Topic>,
    /// Those that she follows.
    places: Vec<DinerSummary>,
    muted: Vec<DinerId>,
    consent: Option<Consent>,
    wants_letter: bool,
}

impl Choices {
    fn load(db: &mut Reader, me: DinerId) -> Result<Self> {
        let places = place::summaries(db.sql)?;
        let ids: Vec<_> = places.iter().map(|place| place.id).collect();
        let followed = rows::load(db, Some(me), &ids)?
            .into_iter()
            .filter(|row| row.is_followed);
        Ok(Self {
            topics_off: topics::turned_off(db.sql, me)?,
            places: followed.map(|row| row.summary).collect(),
            muted: mutes::of_diner(db.sql, me)?,
            consent: consent::of(db.sql, me)?,
            wants_letter: letter::is_wanted(db.sql, me)?,
        })
    }
}

#[get("/settings/news")]
pub async fn view(f: Frame, me: Viewer, store: Db) -> PageResult {
    let choices = store.read(move |db| Choices::load(db, me.id)).await?;
    show(&NewsPage {
        f: &f,
        choices,
        has_address: me.diner.email.is_some(),
    })
}

fn saved(notice: &'static str) -> Answer {
    Answer::new(message(notice), "/settings/news")
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Subscription {
    #[serde(deserialize_with = "checkbox")]
    weekly_letter: bool,
}

#[post("/settings/letter")]
pub async fn subscribe(press: Press, me: Viewer, Form(sent): Form<Subscription>) -> PageResult {
    if sent.weekly_letter && me.diner.email.is_none() {
        return Err(Error::invalid(
            "weekly_letter",
            message("letter-needs-address"),
        ));
    }
    let chosen = press.write(move |tx| {
        diner::ensure_active(tx, me.id)?;
        letter::set_wanted(tx, me.id, sent.weekly_letter)?;
        Ok(saved("notice-saved"))
    });
    chosen.await
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OffersForm {
    #[serde(deserialize_with = "checkbox")]
    offers: bool,
}

#[post("/settings/offers")]
pub async fn set_offers(press: Press, me: Viewer, Form(sent): Form<OffersForm>) -> PageResult {
    let words = consent::question(&press);
    let decided = press.write(move |tx| {
        diner::ensure_active(tx, me.id)?;
        consent::decide(tx, me.id, sent.offers, &words, ConsentSource::Settings)?;
        Ok(saved(if sent.offers {
            "notice-offers-on"
        } else {
            "notice-offers-off"
        }))
    });
    decided.await
}
