//! The screen that faces a guest at the till. It has a style and a script of its own, for tablets that are years old.

use actix_web::get;
use actix_web::web::Query;
use askama::Template;
use serde::Deserialize;

use crate::base::error::Result;
use crate::features::accounts::Viewer;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::Place;
use crate::features::places::access::PlaceStaff;
use crate::features::visits::codes::code::{self, CodeState, PlaceCode};
use crate::features::visits::codes::screen::Screen;
use crate::features::visits::refusal::VisitRefusal;
use crate::web::{Db, Frame, PageResult, nothing_new, qr, show};

#[derive(Template)]
#[template(path = "visits/till.html")]
struct TillPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    code: PlaceCode,
    qr: String,
    follows_a_scan: bool,
}

#[derive(Template)]
#[template(path = "visits/till_code.html")]
struct CodePart<'a> {
    f: &'a Frame,
    code: PlaceCode,
    qr: String,
    follows_a_scan: bool,
}

#[get("/till/{handle}")]
pub async fn view(f: Frame, PlaceStaff(place): PlaceStaff, me: Viewer, store: Db) -> PageResult {
    let code = code_to_show(&store, &place, &me).await?;
    show(&TillPage {
        f: &f,
        place: &place.account.summary,
        code,
        qr: qr::svg(&f.url(code.path()))?,
        follows_a_scan: false,
    })
}

#[derive(Deserialize)]
struct OnScreen {
    #[serde(default)]
    shown: String,
}

/// What the screen's script polls.
#[get("/till/{handle}/code")]
pub async fn poll(
    f: Frame,
    PlaceStaff(place): PlaceStaff,
    me: Viewer,
    screen: Query<OnScreen>,
    store: Db,
) -> PageResult {
    let (code, shown) = (
        code_to_show(&store, &place, &me).await?,
        PlaceCode::parse(&screen.shown).ok(),
    );
    if shown == Some(code) {
        return Ok(nothing_new());
    }
    let former = store.quick_read(move |db| Ok(code::find_all(db.sql, shown.as_slice())?.pop()));
    let follows_a_scan = former.await?.is_some_and(|former| {
        former.given_by == me.id
            && (former.state == CodeState::Spent || former.holder(f.now).is_some())
    });
    show(&CodePart {
        f: &f,
        code,
        qr: qr::svg(&f.url(code.path()))?,
        follows_a_scan,
    })
}

async fn code_to_show(store: &Db, place: &Place, me: &Viewer) -> Result<PlaceCode> {
    if !place.account.is_active() {
        return Err(VisitRefusal::PlaceClosed.into());
    }
    let screen = Screen {
        place: place.id(),
        staff: me.id,
        session: me.session,
    };
    match store
        .quick_read(move |db| Ok(screen.showing(db.sql, db.now)?))
        .await?
    {
        Some(code) => Ok(code),
        None => store.write(move |tx| screen.move_on(tx)).await,
    }
}
