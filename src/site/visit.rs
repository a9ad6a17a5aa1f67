//! The layer around every page: it finds out who is asking, and turns errors into the site's error page.

use actix_web::HttpMessage;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::ACCEPT_ENCODING;
use actix_web::middleware::Next;
use actix_web::web::{Data, ReqData};

use super::features::FEATURES;
use super::observe::RequestId;
use super::{language, repeats};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Role, Viewer, sessions, two_step};
use crate::features::lotteries::collect::awards;
use crate::features::lotteries::paths;
use crate::features::notifications::inbox;
use crate::features::places::team::{TeamRole, Teams};
use crate::services::rate_limit::Limits;
use crate::services::{intents, site_settings};
use crate::store::Reader;
use crate::web::masthead::Masthead;
use crate::web::posted::{FormSize, Posted};
use crate::web::site::{Choices, Site};
use crate::web::{Db, Frame, cookie, errors};

pub async fn frame(
    config: Data<Config>,
    store: Db,
    limits: Data<Limits>,
    id: ReqData<RequestId>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let size = form_size(&request);
    let (posted, received) = match Posted::receive(&mut request, size).await {
        Ok(posted) => (posted, Ok(())),
        Err(error) => (Posted::default(), Err(error)),
    };
    let new_language = posted.new_language();
    let (f, recognised) = match recognise(&request, &config, &store).await {
        Ok((site, member)) => {
            let f = Frame::new(request.request(), config, site, posted);
            let admitted = member.map_or(Ok(()), |member| member.enter(&f, &request));
            (f, admitted)
        }
        Err(error) => {
            let site = Site::new(&config, Choices::default(), false);
            (
                Frame::new(request.request(), config, site, posted),
                Err(error),
            )
        }
    };
    // A compressed page's length can give away a secret on it (BREACH). A guest's GET has only a masked token.
    if !f.is_guest() || request.method() != Method::GET {
        request.headers_mut().remove(ACCEPT_ENCODING);
    }
    request.extensions_mut().insert(f.clone());
    let mut response = match recognised.and(received) {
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

/// Only a browser that has signed in is given room for a long form.
fn form_size(request: &ServiceRequest) -> FormSize {
    let is_long = |pattern: String| {
        FEATURES
            .iter()
            .any(|feature| feature.long_forms.contains(&pattern.as_str()))
    };
    if request.method() == Method::POST
        && request.match_pattern().is_some_and(is_long)
        && cookie::session_token(request.request()).is_some()
    {
        FormSize::Long
    } else {
        FormSize::Usual
    }
}

/// Whoever is signed in.
struct Member {
    viewer: Viewer,
    teams: Teams,
    masthead: Masthead,
    /// An admin or a manager without the two-step sign-in that the site requires of them.
    lacks_two_step: bool,
}

impl Member {
    fn enter(mut self, f: &Frame, request: &ServiceRequest) -> Result<()> {
        if self.lacks_two_step {
            // Their powers also reach outside the pages that are refused below.
            (self.viewer.diner.role, self.teams) = (Role::Diner, Teams::default());
        }
        f.set_masthead(self.masthead);
        request.extensions_mut().insert(self.viewer);
        request.extensions_mut().insert(self.teams);
        if self.lacks_two_step && (f.is_in("/admin") || f.is_in("/redeem")) {
            return Err(AccountRefusal::TwoStepNeeded.into());
        }
        Ok(())
    }
}

async fn recognise(
    request: &ServiceRequest,
    config: &Data<Config>,
    store: &Db,
) -> Result<(Site, Option<Member>)> {
    let (token, config) = (cookie::session_token(request.request()), config.clone());
    let found = store.quick_read(move |db| {
        let viewer = token
            .as_ref()
            .map(|token| sessions::viewer(db, token))
            .transpose()?
            .flatten();
        let site = site_settings::site(db.sql, &config)?;
        let member = viewer
            .map(|viewer| load_member(db, &site, viewer))
            .transpose()?;
        Ok((site, member))
    });
    found.await
}

fn load_member(db: &mut Reader, site: &Site, viewer: Viewer) -> Result<Member> {
    let summary = &viewer.diner.summary;
    let teams = Teams::of(db.sql, viewer.id)?;
    let masthead = Masthead {
        profile_path: summary.path(),
        avatar: summary.avatar.clone(),
        initial: summary.initial().to_owned(),
        glaze: summary.glaze(),
        is_staff: viewer.diner.role >= Role::Staff || !teams.places(TeamRole::Staff).is_empty(),
        is_manager: !teams.places(TeamRole::Manager).is_empty(),
        is_admin: viewer.diner.role == Role::Admin,
        unread: inbox::badge(inbox::unread(db.sql, viewer.id)?),
        prize_path: awards::waiting_for(db.sql, viewer.id, db.now)?.map(paths::lottery),
    };
    let needs_two_step = site.choices.needs_two_step && (masthead.is_admin || masthead.is_manager);
    Ok(Member {
        lacks_two_step: needs_two_step && !two_step::is_on(db.sql, viewer.id)?,
        viewer,
        teams,
        masthead,
    })
}
