//! How a diner hears of things: on this device, by mail, and from which places.

use actix_web::get;
use askama::Template;

use crate::base::ids::DinerId;
use crate::features::accounts::Viewer;
use crate::features::accounts::summary::DinerSummary;
use crate::features::announcements::mutes;
use crate::features::follows::rows;
use crate::features::places::place;
use crate::features::push::topics::{self, Topic};
use crate::web::{Db, Frame, PageResult, show};

#[derive(Template)]
#[template(path = "settings/news.html")]
struct NewsPage<'a> {
    f: &'a Frame,
    topics_off: Vec<Topic>,
    /// Those that she follows.
    places: Vec<DinerSummary>,
    muted: Vec<DinerId>,
    has_address: bool,
}

#[get("/settings/news")]
pub async fn view(f: Frame, me: Viewer, store: Db) -> PageResult {
    let found = store.read(move |db| {
        let ids: Vec<_> = place::summaries(db.sql)?
            .iter()
            .map(|place| place.id)
            .collect();
        let followed = rows::load(db, Some(me.id), &ids)?
            .into_iter()
            .filter(|row| row.is_followed);
        let places = followed.map(|row| row.summary).collect();
        Ok((
            topics::turned_off(db.sql, me.id)?,
            places,
            mutes::of_diner(db.sql, me.id)?,
        ))
    });
    let (topics_off, places, muted) = found.await?;
    show(&NewsPage {
        f: &f,
        topics_off,
        places,
        muted,
        has_address: me.diner.email.is_some(),
    })
}
