//! Permissions that come from a role on the site or at a place. A handler's permission is which of these it takes.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;

use super::place::{self, Place};
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::viewer;
use crate::web::{in_turn, store_of};

/// An admin, or the manager of any place.
pub struct Organiser(pub Caller);

/// Someone who may hand over prizes: for the whole site, or for the places where they work.
pub struct Staff(pub Caller);

/// An admin, or a manager of the place whose handle is in the path.
#[derive(Clone)]
pub struct PlaceManager {
    pub organiser: Caller,
    pub place: Place,
}

/// Someone who works at the place whose handle is in the path, or for the whole site.
pub struct PlaceStaff(pub Place);

/// Gives what was found if the organiser manages its host. A manager is not told whether anything else exists.
pub fn admit<T>(organiser: &Caller, found: Result<T>, host: impl Fn(&T) -> DinerId) -> Result<T> {
    match found {
        Err(Error::NotFound) if !organiser.is_admin() => Err(AccountRefusal::Role.into()),
        Ok(found) if !organiser.manages.includes(host(&found)) => Err(AccountRefusal::Role.into()),
        found => found,
    }
}

impl FromRequest for Organiser {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(viewer::caller_who(request, Caller::is_organiser).map(Self))
    }
}

impl FromRequest for Staff {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(viewer::caller_who(request, Caller::is_staff).map(Self))
    }
}

impl FromRequest for PlaceManager {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            let organiser = viewer::caller_who(&request, Caller::is_organiser)?;
            let found = place_in_path(&request).await;
            Ok(Self {
                place: admit(&organiser, found, Place::id)?,
                organiser,
            })
        })
    }
}

impl FromRequest for PlaceStaff {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            let staff = viewer::caller_who(&request, Caller::is_staff)?;
            let place = place_in_path(&request).await?;
            if staff.serves.includes(place.id()) {
                Ok(Self(place))
            } else {
                Err(AccountRefusal::Role.into())
            }
        })
    }
}

async fn place_in_path(request: &HttpRequest) -> Result<Place> {
    let handle = request
        .match_info()
        .query("handle")
        .parse()
        .map_err(|_| Error::NotFound)?;
    store_of(request)
        .quick_read(move |db| place::requested(db.sql, &handle))
        .await
}
