//! A place's visits, who gave their codes, and the button that voids one.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use jiff::tz::TimeZone;

use crate::base::clock::days;
use crate::base::i18n::message;
use crate::base::paging::{Cursor, Page};
use crate::features::accounts::summary::{DinerSummary, Summaries};
use crate::features::places::access::PlaceManager;
use crate::features::places::pages::manage;
use crate::features::visits::visit::{self, Given, Visit};
use crate::features::visits::voiding;
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, NoFields, PageResult, show};

const DAYS_COUNTED: i64 = 30;

#[derive(Template)]
#[template(path = "visits/visits.html")]
struct VisitsPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    zone: TimeZone,
    given: Vec<Given>,
    visits: Page<Visit>,
    people: Summaries,
}

#[get("/admin/places/{handle}/visits")]
pub async fn view(
    f: Frame,
    manager: PlaceManager,
    Query(cursor): Query<Cursor>,
    store: Db,
) -> PageResult {
    let place = manager.place.id();
    let found = store.read(move |db| {
        let visits = visit::page(db.sql, place, cursor)?;
        let given = visit::given_since(db.sql, place, db.now - days(DAYS_COUNTED))?;
        let named = visits
            .items
            .iter()
            .flat_map(|visit| [visit.diner_id, visit.given_by]);
        let people = Summaries::load(db.sql, named.chain(given.iter().map(|given| given.by)))?;
        Ok((visits, given, people))
    });
    let (visits, given, people) = found.await?;
    show(&VisitsPage {
        f: &f,
        place: &manager.place.account.summary,
        zone: manager.place.zone(&f.site.zone),
        given,
        visits,
        people,
    })
}

#[post("/admin/places/{handle}/visits/{id}/void")]
pub async fn void(
    press: Press,
    manager: PlaceManager,
    _: Form<NoFields>,
    path: Path<(String, i64)>,
) -> PageResult {
    let voided = press.write(move |tx| {
        let place = &manager.place.account.summary;
        voiding::void(tx, place, path.1, &manager.organiser)?;
        Ok(Answer::new(
            message("notice-visit-voided"),
            format!("{}/visits", manage::path_of(&place.handle)),
        ))
    });
    voided.await
}
