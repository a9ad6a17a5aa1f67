//! Naming a place's links, and each one's QR code.

use actix_web::web::{Path, ServiceConfig};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::links::{self, Links, MAX_NAME, NamedLink};
use crate::base::error::{InField, Problems, Result};
use crate::base::i18n::message;
use crate::base::text;
use crate::features::accounts::summary::DinerSummary;
use crate::features::places::access::PlaceManager;
use crate::features::places::pages::manage;
use crate::services::presses::{Answer, Press};
use crate::web::{Db, Form, Frame, PageResult, download, qr, show};

pub fn routes(site: &mut ServiceConfig) {
    site.service((index, create, view, rename, picture));
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LinkForm {
    name: String,
}

/// It leads where a table card does.
fn url_of(f: &Frame, place: &DinerSummary, link: &NamedLink) -> String {
    f.url(format!(
        "/places/{}/lottery?from={}",
        place.handle,
        link.source().tag()
    ))
}

fn path_of(manager: &PlaceManager, id: i64) -> String {
    format!(
        "{}/links/{id}",
        manage::path_of(&manager.place.account.summary.handle)
    )
}

#[derive(Template)]
#[template(path = "places/links.html")]
struct LinksPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    links: Links,
    typed: &'a str,
    problems: &'a Problems,
}

#[get("/admin/places/{handle}/links")]
async fn index(f: Frame, manager: PlaceManager, store: Db) -> PageResult {
    render_all(&f, &store, &manager, "", &Problems::default()).await
}

async fn render_all(
    f: &Frame,
    store: &Db,
    manager: &PlaceManager,
    typed: &str,
    problems: &Problems,
) -> PageResult {
    let place = &manager.place.account.summary;
    let id = place.id;
    let links = store.read(move |db| Ok(Links::of(db.sql, &[id])?)).await?;
    show(&LinksPage {
        f,
        place,
        links,
        typed,
        problems,
    })
}

#[post("/admin/places/{handle}/links")]
async fn create(press: Press, manager: PlaceManager, Form(sent): Form<LinkForm>) -> PageResult {
    let attempt = async {
        let (name, manager) = (
            text::line(&sent.name, MAX_NAME).in_field("name")?,
            manager.clone(),
        );
        let created = press.write(move |tx| {
            let id = links::create(tx, manager.place.id(), &name, Some(manager.organiser.id))?;
            Ok(Answer::new(message("notice-saved"), path_of(&manager, id)))
        });
        created.await
    };
    let show_again = async |problems: &Problems| {
        render_all(&press, &press.store, &manager, &sent.name, problems).await
    };
    press.try_form(attempt, show_again).await
}

#[derive(Template)]
#[template(path = "places/link.html")]
struct LinkPage<'a> {
    f: &'a Frame,
    place: &'a DinerSummary,
    link: &'a NamedLink,
    url: String,
    qr: String,
    typed: &'a str,
    problems: &'a Problems,
}

#[get("/admin/places/{handle}/links/{id}")]
async fn view(f: Frame, manager: PlaceManager, path: Path<(String, i64)>, store: Db) -> PageResult {
    render(&f, &store, &manager, path.1, None, &Problems::default()).await
}

async fn render(
    f: &Frame,
    store: &Db,
    manager: &PlaceManager,
    id: i64,
    typed: Option<&str>,
    problems: &Problems,
) -> PageResult {
    let (place, link) = (
        &manager.place.account.summary,
        &requested(store, manager, id).await?,
    );
    let url = url_of(f, place, link);
    show(&LinkPage {
        f,
        place,
        link,
        qr: qr::svg(&url)?,
        url,
        typed: typed.unwrap_or(&link.name),
        problems,
    })
}

async fn requested(store: &Db, manager: &PlaceManager, id: i64) -> Result<NamedLink> {
    let place = manager.place.id();
    store
        .read(move |db| links::requested(db.sql, place, id))
        .await
}

#[post("/admin/places/{handle}/links/{id}")]
async fn rename(
    press: Press,
    manager: PlaceManager,
    Form(sent): Form<LinkForm>,
    path: Path<(String, i64)>,
) -> PageResult {
    let id = path.1;
    let attempt = async {
        let (name, manager) = (
            text::line(&sent.name, MAX_NAME).in_field("name")?,
            manager.clone(),
        );
        let renamed = press.write(move |tx| {
            links::rename(
                tx,
                manager.place.id(),
                id,
                &name,
                Some(manager.organiser.id),
            )?;
            Ok(Answer::new(message("notice-saved"), path_of(&manager, id)))
        });
        renamed.await
    };
    let show_again = async |problems: &Problems| {
        render(
            &press,
            &press.store,
            &manager,
            id,
            Some(&sent.name),
            problems,
        )
        .await
    };
    press.try_form(attempt, show_again).await
}

/// For a post in another app, or for a printer.
#[get("/admin/places/{handle}/links/{id}/qr.png")]
async fn picture(
    f: Frame,
    manager: PlaceManager,
    path: Path<(String, i64)>,
    store: Db,
) -> PageResult {
    let link = requested(&store, &manager, path.1).await?;
    let png = qr::png(&url_of(&f, &manager.place.account.summary, &link))?;
    Ok(download(&format!("link-{}.png", link.id), "image/png").body(png))
}
