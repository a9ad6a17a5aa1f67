//! Permissions that come from a role on the site or at a place. A handler's permission is which of these it takes.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::future::LocalBoxFuture;

use super::place::{self, Place};
use super::team::{TeamRole, Teams};
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::features::accounts::refusal::AccountRefusal;
use crate::features::accounts::{Role, viewer};
use crate::web::{in_turn, store_of};

/// The hosts for whom someone may act.
#[derive(Clone)]
pub enum Reach {
    WholeSite,
    Places(Vec<DinerId>),
}

impl Reach {
    fn of(request: &HttpRequest, site_role: Role, team_role: TeamRole) -> Result<(DinerId, Self)> {
        let me = viewer::with_role(request, Role::Diner)?;
        if me.diner.role >= site_role {
            return Ok((me.id, Self::WholeSite));
        }
        let places = request
            .extensions()
            .get::<Teams>()
            .map(|teams| teams.places(team_role))
            .unwrap_or_default();
        if places.is_empty() {
            Err(AccountRefusal::Role.into())
        } else {
            Ok((me.id, Self::Places(places)))
        }
    }

    /// Empty for the whole site.
    pub fn places(&self) -> &[DinerId] {
        match self {
            Self::WholeSite => &[],
            Self::Places(places) => places,
        }
    }

    pub fn includes(&self, host: DinerId) -> bool {
        match self {
            Self::WholeSite => true,
            Self::Places(places) => places.contains(&host),
        }
    }

    /// Gives what was found if it is within reach. A manager is not told whether what is beyond it exists.
    pub fn admit<T>(&self, found: Result<T>, host: impl Fn(&T) -> DinerId) -> Result<T> {
        match (self, found) {
            (Self::Places(_), Err(Error::NotFound)) => Err(AccountRefusal::Role.into()),
            (_, Ok(found)) if !self.includes(host(&found)) => Err(AccountRefusal::Role.into()),
            (_, found) => found,
        }
    }
}

/// An admin, or the manager of any place.
#[derive(Clone)]
pub struct Organiser {
    pub id: DinerId,
    pub reach: Reach,
}

/// Someone who may hand over prizes: for the whole site, or for the places where they work.
#[derive(Clone)]
pub struct Staff {
    pub id: DinerId,
    pub reach: Reach,
}

/// An admin, or a manager of the place whose handle is in the path.
pub struct PlaceManager {
    pub organiser: Organiser,
    pub place: Place,
}

impl Organiser {
    pub fn of(request: &HttpRequest) -> Result<Self> {
        Reach::of(request, Role::Admin, TeamRole::Manager).map(|(id, reach)| Self { id, reach })
    }

    pub fn is_admin(&self) -> bool {
        matches!(self.reach, Reach::WholeSite)
    }
}

impl FromRequest for Organiser {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(Self::of(request))
    }
}

impl FromRequest for Staff {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(
            Reach::of(request, Role::Staff, TeamRole::Staff).map(|(id, reach)| Self { id, reach }),
        )
    }
}

impl FromRequest for PlaceManager {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            let organiser = Organiser::of(&request)?;
            let handle = request.match_info().query("handle").to_owned();
            let found = store_of(&request)
                .quick_read(move |db| {
                    place::requested(db.sql, &handle.parse().map_err(|_| Error::NotFound)?)
                })
                .await;
            Ok(Self {
                place: organiser.reach.admit(found, Place::id)?,
                organiser,
            })
        })
    }
}
