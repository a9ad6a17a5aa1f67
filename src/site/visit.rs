//! The layer around every page: it finds out who is asking, and turns errors into the site's error page.

use actix_web::body::{BoxBody, MessageBody};
use actix_web::cookie::{Cookie, SameSite, time};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::middleware::Next;
use actix_web::web::{Data, ReqData};
use actix_web::{HttpMessage, post};
use serde::Deserialize;

use super::observe::RequestId;
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;
use crate::features::accounts::{Role, Viewer, sessions, viewer};
use crate::features::lotteries::collect::awards;
use crate::features::notifications::inbox;
use crate::store::Reader;
use crate::web::frame::{LANGUAGE_COOKIE, Masthead};
use crate::web::{Db, Form, Frame, PageResult, errors, see_other};

pub async fn frame(
    config: Data<Config>,
    store: Db,
    id: ReqData<RequestId>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let f = Frame::new(request.request(), config);
    request.extensions_mut().insert(f.clone());
    let response = match prepare(&f, &mut request, &store).await {
        Ok(()) => next.call(request).await?.map_into_boxed_body(),
        Err(error) => request.error_response(error),
    };
    Ok(match response.response().error().map(|error| errors::respond(&f, response.request(), &id.0, error)) {
        Some(page) => response.into_response(page),
        None => response,
    })
}

async fn prepare(f: &Frame, request: &mut ServiceRequest, store: &Db) -> Result<()> {
    if let Some(token) = viewer::token(f)
        && let Some((viewer, masthead)) = store.quick_read(move |db| recognise(db, &token)).await?
    {
        request.extensions_mut().insert(viewer);
        f.set_masthead(masthead);
    }
    f.receive_form(request).await
}

fn recognise(db: &mut Reader, token: &str) -> Result<Option<(Viewer, Masthead)>> {
    let Some(viewer) = sessions::viewer(db, token)? else { return Ok(None) };
    let masthead = Masthead {
        summary: viewer.diner.summary.clone(),
        is_staff: viewer.diner.role >= Role::Staff,
        is_admin: viewer.diner.role == Role::Admin,
        unread: inbox::badge(inbox::unread(db.sql, viewer.id)?),
        unclaimed_win: awards::waiting_for(db.sql, viewer.id, db.now)?,
    };
    Ok(Some((viewer, masthead)))
}

#[derive(Deserialize)]
struct Choice {
    language: String,
}

#[post("/language")]
pub async fn switch_language(f: Frame, Form(sent): Form<Choice>) -> PageResult {
    let language = Language::of_tag(&sent.language).ok_or(Error::Malformed)?;
    let cookie = Cookie::build(LANGUAGE_COOKIE, language.tag()).path("/").max_age(time::Duration::days(400));
    let cookie = cookie.http_only(true).same_site(SameSite::Lax).secure(f.config.is_https()).finish();
    let mut response = see_other(&f.here());
    response.add_cookie(&cookie).map_err(Error::fault)?;
    Ok(response)
}
