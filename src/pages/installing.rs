//! What a phone needs to keep the site on its home screen.

use std::sync::LazyLock;

use actix_web::http::header::ContentType;
use actix_web::web::{Bytes, ServiceConfig};
use actix_web::{HttpResponse, get};
use askama::Template;
use quick_cache::sync::Cache;
use serde_json::json;

use crate::base::error::Error;
use crate::base::secrets;
use crate::services::pictures::{self, app_icon};
use crate::web::headers::KEEP_FOR_EVER;
use crate::web::{Db, Frame, PageResult, assets, show};

const WORKER: &str = include_str!("../../static/worker/worker.js");

pub fn routes(site: &mut ServiceConfig) {
    site.service((manifest, serve_icon, offline, serve_worker));
}

#[get("/manifest.webmanifest")]
async fn manifest(f: Frame) -> HttpResponse {
    let icon = |purpose| json!({"src": f.site.app_icon(), "sizes": "512x512", "type": "image/png", "purpose": purpose});
    HttpResponse::Ok()
        .content_type("application/manifest+json")
        .json(json!({
            "id": "/",
            "name": f.site.name,
            "start_url": "/",
            "display": "standalone",
            "background_color": "#faf5ec",
            "theme_color": "#faf5ec",
            "icons": [icon("any"), icon("maskable")],
        }))
}

#[get("/app-icon/{version}.png")]
async fn serve_icon(f: Frame, store: Db) -> PageResult {
    /// By path. Anyone may ask for it, and drawing it takes a while.
    static DRAWN: LazyLock<Cache<String, Bytes>> = LazyLock::new(|| Cache::new(8));
    let logo = f
        .site
        .choices
        .logo
        .clone()
        .filter(|_| f.path == f.site.app_icon())
        .ok_or(Error::NotFound)?;
    let accent = f.site.accent();
    let draw = async {
        let logo = store.read(move |db| pictures::find(db.sql, &logo)).await?;
        let logo = logo.into_bytes(&store).await?;
        let png = store.run_long(move |_| app_icon::draw(&logo, accent).map_err(Error::fault));
        png.await.map(Bytes::from)
    };
    let png = DRAWN.get_or_insert_async(&f.path, draw).await?;
    Ok(HttpResponse::Ok()
        .content_type(ContentType::png())
        .insert_header(KEEP_FOR_EVER)
        .body(png))
}

#[derive(Template)]
#[template(path = "offline.html")]
struct OfflinePage<'a> {
    f: &'a Frame,
    styles: Vec<String>,
}

impl<'a> OfflinePage<'a> {
    fn of(f: &'a Frame) -> Self {
        let mut styles = vec![assets::path("site.css").to_owned()];
        if !f.site.choices.accent.is_empty() {
            styles.push(format!("/theme/{}.css", f.site.choices.accent));
        }
        Self { f, styles }
    }
}

#[get("/offline")]
async fn offline(f: Frame) -> PageResult {
    show(&OfflinePage::of(&f))
}

/// Its text changes whenever the page that it keeps does, and a browser then installs it afresh.
#[get("/worker.js")]
async fn serve_worker(f: Frame) -> PageResult {
    let page = OfflinePage::of(&f);
    let version = secrets::sha(page.render().map_err(Error::fault)?);
    let paths = [page.styles, vec!["/offline".to_owned(), f.icon()]].concat();
    let kept = json!({"version": version, "paths": paths});
    Ok(HttpResponse::Ok()
        .content_type("text/javascript; charset=utf-8")
        .body(format!("self.kept = {kept};\n{WORKER}")))
}
