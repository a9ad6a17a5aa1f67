//! The layer around every page: it finds out who is asking, and turns errors into the site's error page.

use actix_web::HttpMessage;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::middleware::Next;
use actix_web::web::{Data, ReqData};

use super::features::FEATURES;
use super::observe::RequestId;
use super::{language, repeats};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::features::accounts::{Role, Viewer, sessions, sign_up};
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::paths;
use crate::features::notifications::inbox;
use crate::services::intents;
use crate::services::rate_limit::Limits;
use crate::store::Reader;
use crate::web::masthead::Masthead;
use crate::web::posted::Posted;
use crate::web::{Db, Frame, errors};

pub async fn frame(
    config: Data<Config>,
    store: Db,
    limits: Data<Limits>,
    id: ReqData<RequestId>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let (posted, received) = match Posted::receive(&mut request).await {
        Ok(posted) => (posted, Ok(())),
        Err(error) => (Posted::default(), Err(error)),
    };
    let new_language = posted.new_language();
    let f = Frame::new(request.request(), config, posted);
    request.extensions_mut().insert(f.clone());
    let mut response = match recognise(&f, &request, &store).await.and(received) {
        Ok(()) => next.call(request).await?.map_into_boxed_body(),
        Err(error) => request.error_response(error),
    };

    let error = response.response().error();
    if response.request().method() == Method::POST && (error.is_some() || f.failure().is_some()) {
        if let Ok(Some(answer)) = repeats::earlier_answer(&f, &store, &limits).await {
            return Ok(response.into_response(answer));
        }
        if matches!(
            error.and_then(|error| error.as_error()),
            Some(Error::SignInFirst)
        ) {
            intents::keep(&f, FEATURES, store.now());
        }
    }
    if let Some(page) = error.map(|error| errors::respond(&f, response.request(), &id.0, error)) {
        return Ok(response.into_response(page));
    }
    if let Some(language) = new_language.filter(|_| f.has_valid_csrf()) {
        language::remember(&f, language, response.response_mut())?;
    }
    Ok(response)
}

enum Visitor {
    Diner(Box<(Viewer, Masthead)>),
    Guest { may_sign_up: bool },
}

async fn recognise(f: &Frame, request: &ServiceRequest, store: &Db) -> Result<()> {
    let token = f.session_token();
    match store
        .quick_read(move |db| find_visitor(db, token.as_deref()))
        .await?
    {
        Visitor::Diner(diner) => {
            let (viewer, masthead) = *diner;
            request.extensions_mut().insert(viewer);
            f.set_masthead(masthead);
        }
        Visitor::Guest { may_sign_up } => f.set_may_sign_up(may_sign_up),
    }
    Ok(())
}

fn find_visitor(db: &mut Reader, token: Option<&str>) -> Result<Visitor> {
    let Some(viewer) = token
        .map(|token| sessions::viewer(db, token))
        .transpose()?
        .flatten()
    else {
        return Ok(Visitor::Guest {
            may_sign_up: sign_up::is_open(db.sql)?,
        });
    };
    let summary = &viewer.diner.summary;
    let masthead = Masthead {
        profile_path: summary.path(),
        avatar: summary.avatar.clone(),
        initial: summary.initial().to_owned(),
        glaze: summary.glaze(),
        is_staff: viewer.diner.role >= Role::Staff,
        is_admin: viewer.diner.role == Role::Admin,
        unread: inbox::badge(inbox::unread(db.sql, viewer.id)?),
        prize_path: awards::waiting_for(db.sql, viewer.id, db.now)?.map(paths::lottery),
    };
    Ok(Visitor::Diner(Box::new((viewer, masthead))))
}
