//! The layer around every page: it finds out who is asking, and turns errors into the site's error page.

use actix_web::HttpMessage;
use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{ServiceRequest, ServiceResponse};
use actix_web::http::Method;
use actix_web::http::header::ACCEPT_ENCODING;
use actix_web::middleware::Next;
use actix_web::web::{Data, ReqData};

use super::features::FEATURES;
use super::first_read::{FirstRead, FirstReads};
use super::recognition::{self, Member, Recognised};
use super::{language, repeats, welcome};
use crate::base::config::Config;
use crate::base::error::{Error, Result};
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::sessions;
use crate::services::intents;
use crate::services::rate_limit::Limits;
use crate::web::client::RequestId;
use crate::web::posted::Posted;
use crate::web::site::{Choices, Site};
use crate::web::{Db, Frame, cookie, errors, share_versions};

pub async fn frame(
    config: Data<Config>,
    store: Db,
    limits: Data<Limits>,
    first_reads: Data<FirstReads>,
    id: ReqData<RequestId>,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let (posted, received) = match Posted::receive(&mut request).await {
        Ok(posted) => (posted, Ok(())),
        Err(error) => (Posted::default(), Err(error)),
    };
    let new_language = posted.new_language();
    let (f, recognised) = match recognise(&request, &config, &store, &first_reads).await {
        Ok(Recognised {
            site,
            versions,
            member,
        }) => {
            share_versions(&mut request, &store, versions);
            let language = member.as_ref().and_then(|member| member.chosen_language);
            let f = Frame::new(
                request.request(),
                config,
                site,
                posted,
                store.now(),
                language,
            );
            let admitted = match member {
                Some(member) => member.enter(&f, &request, &store).await,
                None => Ok(()),
            };
            (f, admitted)
        }
        Err(error) => {
            let site = Site::new(&config, Choices::default());
            (
                Frame::new(request.request(), config, site, posted, store.now(), None),
                Err(error),
            )
        }
    };
    f.note_inviter();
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
    if let Some(language) = new_language
        && f.has_valid_csrf()
    {
        language::remember(&f, language, &store, response.response_mut()).await?;
    }
    Ok(response)
}

impl Member {
    async fn enter(mut self, f: &Frame, request: &ServiceRequest, store: &Db) -> Result<()> {
        if self.is_due_for_renewal {
            renew(f, store.clone(), self.viewer.session);
        }
        if f.take_newcomers_mark() {
            let me = self.viewer.id;
            self.masthead.to_follow = store.read(move |db| welcome::offers(db, me)).await?;
        }
        let lacks_two_step = self.powers.lacks_two_step;
        f.recognise(self.powers.into_caller(), self.masthead);
        request.extensions_mut().insert(self.viewer);
        if lacks_two_step
            && ["/admin", "/redeem", "/till"]
                .iter()
                .any(|section| f.is_in(section))
        {
            return Err(AccountRefusal::TwoStepNeeded.into());
        }
        Ok(())
    }
}

/// The page does not wait for it. If it fails, the next page tries again.
fn renew(f: &Frame, store: Db, session: i64) {
    f.renew_cookie();
    actix_web::rt::spawn(async move { store.write(move |tx| sessions::renew(tx, session)).await });
}

async fn recognise(
    request: &ServiceRequest,
    config: &Config,
    store: &Db,
    first_reads: &FirstReads,
) -> Result<Recognised> {
    let token = cookie::session_token(request.request());
    let read = FirstRead::of(store, first_reads, token).await?;
    recognition::recognise(store, config, read).await
}
