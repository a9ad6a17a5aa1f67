//! Pictures, the site's own pages, and what search engines are told.

use actix_web::http::header::{CACHE_CONTROL, ContentType};
use actix_web::web::Path;
use actix_web::{HttpResponse, get};
use askama::Template;

use crate::base::error::Error;
use crate::base::picture_files;
use crate::features::accounts::diner;
use crate::features::places::place;
use crate::services::pictures;
use crate::services::site_pages::{self, Version};
use crate::store::sql::visibility::Audience;
use crate::web::headers::KEEP_FOR_EVER;
use crate::web::site::SitePage;
use crate::web::{Db, Frame, PageResult, markdown, show};

#[get("/pictures/{file}")]
pub async fn serve_picture(f: Frame, file: Path<String>, store: Db) -> PageResult {
    let id = picture_files::id_of(&file)
        .ok_or(Error::NotFound)?
        .to_owned();
    let members_only = f.site.choices.members_only;
    let found = store.read(move |db| {
        let is_for_members = members_only && diner::is_persons_avatar(db.sql, &id)?;
        Ok((pictures::find(db.sql, &id)?, is_for_members))
    });
    let (picture, is_for_members) = found.await?;
    if picture.is_guarded {
        return Err(Error::NotFound);
    }
    if is_for_members {
        f.ensure_may_see_people()?;
    }
    let caching = if is_for_members {
        (CACHE_CONTROL, "private, max-age=86400")
    } else {
        KEEP_FOR_EVER
    };
    let mut response = HttpResponse::Ok();
    response.insert_header(caching);
    picture.respond(&store, response).await
}

#[derive(Template)]
#[template(path = "site_page.html")]
struct WrittenPage<'a> {
    f: &'a Frame,
    html: String,
    version: Version,
    number: i64,
}

#[get("/{page:terms|privacy|contact}")]
pub async fn site_page(f: Frame, page: Path<SitePage>, store: Db) -> PageResult {
    let id = f
        .site
        .choices
        .version_of(*page, f.language)
        .ok_or(Error::NotFound)?;
    let found = store.read(move |db| {
        let version = site_pages::get(db.sql, id)?;
        Ok((site_pages::number_of(db.sql, &version)?, version))
    });
    let (number, version) = found.await?;
    show(&WrittenPage {
        f: &f,
        html: markdown::to_html(&version.body),
        version,
        number,
    })
}

/// Places share the `/diners/` addresses with people, so each is allowed by name.
#[get("/robots.txt")]
pub async fn robots(f: Frame, store: Db) -> PageResult {
    let mut lines = vec!["User-agent: *".to_owned()];
    let mut barred = vec!["/admin"];
    if f.site.choices.members_only || !f.site.choices.allows_indexing {
        let places = store
            .read(|db| Ok(place::all(db.sql, Audience::Everyone)?))
            .await?;
        lines.extend(
            places
                .iter()
                .map(|place| format!("Allow: {}$", place.account.summary.path())),
        );
        barred.extend([
            "/diners",
            "/notes",
            "/lotteries/*/entrants",
            "/lotteries/*/left-out",
        ]);
    }
    lines.extend(barred.iter().map(|path| format!("Disallow: {path}")));
    Ok(HttpResponse::Ok()
        .content_type(ContentType::plaintext())
        .body(lines.join("\n") + "\n"))
}
