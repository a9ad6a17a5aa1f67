//! Who is asking, by the key in the `Authorization` header. The cookie is never read.

use std::future::{Ready, ready};

use actix_web::body::{BoxBody, MessageBody};
use actix_web::dev::{Payload, ServiceRequest, ServiceResponse};
use actix_web::http::header::AUTHORIZATION;
use actix_web::middleware::Next;
use actix_web::{FromRequest, HttpMessage, HttpRequest};

use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::keys::key::{ApiKey, Owner};
use crate::features::keys::recognition;
use crate::features::keys::refusal::KeyRefusal;
use crate::store::sql::versions::Versions;
use crate::web::{Db, share_versions};

/// It gives none of the diner's powers as staff.
pub struct DinerKey(pub DinerId);

/// The caller's id is the place's.
pub struct PlaceKey(pub Caller);

pub struct SiteKey(pub ApiKey);

pub struct DinerOrSiteKey;

pub async fn recognise(
    store: Db,
    mut request: ServiceRequest,
    next: Next<impl MessageBody + 'static>,
) -> actix_web::Result<ServiceResponse<BoxBody>> {
    let (key, versions) = match look_up(&request, &store).await {
        Ok(found) => found,
        Err(error) => return Ok(request.error_response(error)),
    };
    share_versions(&mut request, &store, versions);
    if key.has_unnoted_use(store.now()) {
        // The answer does not wait for it. If it fails, the next request tries again.
        let key = key.clone();
        actix_web::rt::spawn(async move { store.write(move |tx| key.note_use(tx)).await });
    }
    request.extensions_mut().insert(key);
    Ok(next.call(request).await?.map_into_boxed_body())
}

async fn look_up(request: &ServiceRequest, store: &Db) -> Result<(ApiKey, Versions)> {
    let sent = bearer_token(request).ok_or(Error::SignInFirst)?.to_owned();
    store
        .quick_read(move |db| recognition::recognise(db.sql, &sent))
        .await
}

fn bearer_token(request: &ServiceRequest) -> Option<&str> {
    let header = request.headers().get(AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = header.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then(|| token.trim())
}

/// `admit` gives `None` for the wrong kind of key.
pub fn with_key<T>(request: &HttpRequest, admit: impl FnOnce(&ApiKey) -> Option<T>) -> Result<T> {
    let extensions = request.extensions();
    let key = extensions.get().ok_or(Error::SignInFirst)?;
    Ok(admit(key).ok_or(KeyRefusal::WrongKind)?)
}

macro_rules! extractor {
    ($name:ident, |$key:ident| $owner:pat => $value:expr) => {
        impl FromRequest for $name {
            type Error = Error;
            type Future = Ready<Result<Self>>;

            fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
                ready(with_key(request, |$key| match $key.owner() {
                    $owner => Some($value),
                    _ => None,
                }))
            }
        }
    };
}

extractor!(DinerKey, |key| Owner::Diner(diner) => DinerKey(diner));
extractor!(PlaceKey, |key| Owner::Place(place) => PlaceKey(Caller::till(place, &key.name)));
extractor!(SiteKey, |key| Owner::Site => SiteKey(key.clone()));
extractor!(DinerOrSiteKey, |key| Owner::Diner(_) | Owner::Site => DinerOrSiteKey);
