use actix_web::web::{Data, Path, ServiceConfig};
use actix_web::{get, post};
use askama::Template;

use super::cache::Rankings;
use super::dismissals;
use super::offers::{self, Offer};
use crate::base::i18n::message;
use crate::base::paging::PAGE_SIZE;
use crate::features::accounts::{Handle, Viewer, diner};
use crate::features::follows::rows::DinerRow;
use crate::features::places::place;
use crate::services::presses::{Answer, Press};
use crate::services::rate_limit::{Limit, Limits};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const PLACES_OFFERED: usize = 4;

pub fn routes(site: &mut ServiceConfig) {
    site.service((view, dismiss));
}

#[derive(Template)]
#[template(path = "suggestions.html")]
struct SuggestionsPage<'a> {
    f: &'a Frame,
    offers: Vec<Offer>,
    places: Vec<DinerRow>,
}

#[get("/suggestions")]
async fn view(f: Frame, me: Viewer, rankings: Data<Rankings>, store: Db) -> PageResult {
    let found = store.read(move |db| {
        Ok((
            offers::ranked_now(db, &rankings, me.id, PAGE_SIZE)?,
            place::to_follow(db, me.id, PLACES_OFFERED)?,
        ))
    });
    let (offers, places) = found.await?;
    show(&SuggestionsPage {
        f: &f,
        offers,
        places,
    })
}

#[post("/diners/{handle}/dismiss")]
async fn dismiss(
    press: Press,
    me: Viewer,
    _: Form<NoFields>,
    handle: Path<Handle>,
    limits: Data<Limits>,
) -> PageResult {
    limits.spend(Limit::Follow, me.id)?;
    let dismissed = press.write(move |tx| {
        let them = diner::visible(tx.sql, &handle)?.summary;
        dismissals::dismiss(tx, me.id, them.id)?;
        Ok(Answer::new(
            message("notice-dismissed").with("name", them.name),
            "/suggestions",
        ))
    });
    dismissed.await
}
