//! Who is asking. A handler's permission is which of these it takes.

use std::future::{Ready, ready};

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};

use super::Diner;
use super::refusal::AccountRefusal;
use crate::base::caller::Caller;
use crate::base::error::{Error, Result};
use crate::base::ids::DinerId;
use crate::services::audit::Actor;
use crate::web::Frame;

/// Anyone signed in.
#[derive(Clone)]
pub struct Viewer {
    pub id: DinerId,
    pub session: i64,
    pub diner: Diner,
}

#[derive(Clone, Copy)]
pub struct Admin(pub DinerId);

impl Admin {
    pub fn actor(self) -> Actor {
        Some(self.0)
    }
}

/// Whoever is signed in, if they have this power.
pub fn caller_who(request: &HttpRequest, has_power: fn(&Caller) -> bool) -> Result<Caller> {
    match Frame::of(request)?.caller() {
        None => Err(Error::SignInFirst),
        Some(caller) if has_power(caller) => Ok(caller.clone()),
        Some(_) => Err(AccountRefusal::Role.into()),
    }
}

impl FromRequest for Viewer {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(
            request
                .extensions()
                .get()
                .cloned()
                .ok_or(Error::SignInFirst),
        )
    }
}

impl FromRequest for Admin {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        ready(caller_who(request, Caller::is_admin).map(|caller| Self(caller.id)))
    }
}
