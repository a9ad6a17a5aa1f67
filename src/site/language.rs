//! The switch in the footer.

use actix_web::cookie::{Cookie, SameSite, time};
use actix_web::{HttpResponse, post};
use serde::Deserialize;

use crate::base::error::{Error, Result};
use crate::base::i18n::Language;
use crate::features::accounts::language;
use crate::web::client::LANGUAGE_COOKIE;
use crate::web::{Db, Form, Frame, PageResult};

#[derive(Deserialize)]
struct Choice {
    language: String,
}

#[post("/language")]
pub async fn switch(f: Frame, Form(sent): Form<Choice>, store: Db) -> PageResult {
    let language = Language::of_tag(&sent.language).ok_or(Error::Malformed)?;
    let mut response = f.return_quietly();
    remember(&f, language, &store, &mut response).await?;
    Ok(response)
}

/// In this browser, and in the account of whoever is signed in.
pub async fn remember(
    f: &Frame,
    language: Language,
    store: &Db,
    response: &mut HttpResponse,
) -> Result<()> {
    if let Some(me) = f.caller().map(|caller| caller.id) {
        store
            .write(move |tx| language::choose(tx, me, language))
            .await?;
    }
    let cookie = Cookie::build(LANGUAGE_COOKIE, language.tag())
        .path("/")
        .max_age(time::Duration::days(400))
        .http_only(true)
        .same_site(SameSite::Lax)
        .secure(f.config.is_https());
    response.add_cookie(&cookie.finish()).map_err(Error::fault)
}
