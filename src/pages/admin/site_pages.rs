//! Writing the terms, the privacy notice and the contact page.

use actix_web::web::{Path, Query};
use actix_web::{get, post};
use askama::Template;
use serde::Deserialize;

use super::SITE_SETTINGS;
use crate::base::error::{InField, Problems};
use crate::base::i18n::{Language, message};
use crate::base::revision::Revision;
use crate::base::text;
use crate::features::accounts::Admin;
use crate::services::presses::{Answer, Press};
use crate::services::site_pages;
use crate::web::forms::checkbox;
use crate::web::site::SitePage;
use crate::web::{Db, Frame, PageResult, Upload, markdown, show};

#[derive(Template)]
#[template(path = "admin/site_page.html")]
struct EditorPage<'a> {
    f: &'a Frame,
    page: SitePage,
    language: Language,
    body: &'a str,
    revision: String,
    /// As HTML.
    preview: Option<String>,
    problems: &'a Problems,
}

fn revision_of(body: &str) -> Revision {
    Revision::of("page", body)
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Writing {
    language: String,
    body: String,
    #[serde(deserialize_with = "checkbox")]
    preview: bool,
}

#[get("/admin/site/pages/{page:terms|privacy|contact}")]
pub async fn page_form(
    f: Frame,
    _: Admin,
    page: Path<SitePage>,
    link: Query<Writing>,
    store: Db,
) -> PageResult {
    let (page, language) = (
        *page,
        Language::of_tag(&link.language).unwrap_or(f.language),
    );
    let body = store
        .read(move |db| site_pages::body_of(db.sql, page, language))
        .await?;
    show(&EditorPage {
        f: &f,
        page,
        language,
        body: &body,
        revision: revision_of(&body).to_string(),
        preview: None,
        problems: &Problems::default(),
    })
}

/// It takes a multipart body too, since a long page in Chinese would not fit a URL-encoded form.
#[post("/admin/site/pages/{page:terms|privacy|contact}")]
pub async fn write_page(
    press: Press,
    admin: Admin,
    page: Path<SitePage>,
    sent: Upload<Writing>,
) -> PageResult {
    let (page, typed) = (*page, &sent.fields.body);
    let language = Language::of_tag(&sent.fields.language)
        .ok_or(message("problem-choice"))
        .in_field("language")?;
    let editor = |preview, problems: &Problems| {
        show(&EditorPage {
            f: &press,
            page,
            language,
            body: typed,
            revision: press.posted_revision(),
            preview,
            problems,
        })
    };
    let attempt = async {
        let body = text::paragraphs(typed, site_pages::MAX_LENGTH).in_field("body")?;
        if sent.fields.preview {
            return editor(Some(markdown::to_html(&body)), &Problems::default());
        }
        let shown = press.shown();
        let published = press.write(move |tx| {
            shown.ensure_is_still(&revision_of(&site_pages::body_of(tx.sql, page, language)?))?;
            site_pages::publish(tx, page, language, &body, admin.actor())?;
            Ok(Answer::new(message("notice-saved"), SITE_SETTINGS))
        });
        published.await
    };
    press
        .try_form(attempt, async |problems| editor(None, problems))
        .await
}
