//! Posted forms. A handler can only get at one through a check of its CSRF token.

use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpRequest};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::frame::{Frame, Visit};
use super::limits::FormSize;
use super::refusal::FormRefusal;
use super::{in_turn, urls};
use crate::base::error::{Error, InField, Result};
use crate::base::text;

/// In characters. The longest thing that is searched for is an email address.
const MAX_QUERY: usize = 254;

pub struct Form<T>(pub T);

/// For a form that is only a button.
#[derive(Deserialize)]
pub struct NoFields {}

/// For an admin's act that needs only a reason.
#[derive(Deserialize)]
pub struct ReasonForm {
    #[serde(default)]
    pub reason: String,
}

impl ReasonForm {
    pub fn parse(&self) -> Result<String> {
        text::reason(&self.reason).in_field("reason")
    }
}

/// The query string of a search box.
#[derive(Deserialize)]
pub struct SearchQuery {
    #[serde(default, deserialize_with = "start_of_query")]
    pub q: String,
}

fn start_of_query<'de, D: Deserializer<'de>>(field: D) -> Result<String, D::Error> {
    Ok(String::deserialize(field)?
        .chars()
        .take(MAX_QUERY)
        .collect())
}

impl SearchQuery {
    /// What the links to other pages of results must carry.
    pub fn query_string(&self) -> String {
        if self.q.is_empty() {
            String::new()
        } else {
            format!("q={}&", urls::encode(&self.q))
        }
    }
}

impl<T: DeserializeOwned + 'static> FromRequest for Form<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, _: &mut Payload) -> Self::Future {
        in_turn(request, async |request| {
            Frame::of(&request)?.checked_form().map(Self)
        })
    }
}

/// For `#[serde(deserialize_with)]`: a ticked box sends "on", and an empty one nothing.
pub fn checkbox<'de, D: Deserializer<'de>>(field: D) -> Result<bool, D::Error> {
    Ok(String::deserialize(field)? == "on")
}

impl Visit {
    pub(super) fn checked_form<T: DeserializeOwned>(&self) -> Result<T> {
        if self.posted.borrow().is_unread {
            return Err(FormRefusal::TooLarge(FormSize::Usual).into());
        }
        if !self.has_valid_csrf() {
            return Err(FormRefusal::Stale.into());
        }
        self.posted.borrow().deserialize()
    }
}
