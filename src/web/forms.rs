//! Posted forms. A handler can only get at one through a check of its CSRF token.

use std::future::{Ready, ready};

use actix_multipart::Multipart;
use actix_web::dev::{Payload, ServiceRequest};
use actix_web::http::header::{ContentLength, Header};
use actix_web::{FromRequest, HttpMessage, HttpRequest, web};
use futures_util::TryStreamExt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};

use super::frame::{Frame, Visit};
use super::paths;
use crate::base::error::{Error, InField, Reason, Refusal, Result};
use crate::base::i18n::message;
use crate::base::{secrets, text};
use crate::services::pictures;

/// Holds the longest lottery, in Chinese, percent-encoded.
const MAX_FORM_KILOBYTES: usize = 64;

pub struct Form<T>(pub T);

#[derive(Debug)]
pub enum FormRefusal {
    /// Its CSRF token is missing, or is not the cookie's.
    Stale,
    TooLarge,
    PictureTooLarge,
}

impl Refusal for FormRefusal {
    fn reason(&self) -> Reason {
        match self {
            Self::Stale => Reason::Forbidden(message("error-stale-form")),
            Self::TooLarge => Reason::TooLarge(message("error-form-too-large").number(MAX_FORM_KILOBYTES)),
            Self::PictureTooLarge => {
                Reason::TooLarge(message("error-picture-too-large").number(pictures::MAX_MEGABYTES))
            }
        }
    }
}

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
    #[serde(default)]
    pub q: String,
}

impl SearchQuery {
    /// What the links to other pages of results must carry.
    pub fn query_string(&self) -> String {
        if self.q.is_empty() { String::new() } else { format!("q={}&", paths::encode(&self.q)) }
    }
}

impl<T: DeserializeOwned> FromRequest for Form<T> {
    type Error = Error;
    type Future = Ready<Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        ready(Frame::from_request(request, payload).into_inner().and_then(|frame| {
            frame.check_token(frame.field("csrf"))?;
            serde_html_form::from_bytes(frame.body()).map(Self).map_err(|_| Error::Malformed)
        }))
    }
}

/// For `#[serde(deserialize_with)]`: a ticked box sends "on", and an empty one nothing.
pub fn checkbox<'de, D: Deserializer<'de>>(field: D) -> Result<bool, D::Error> {
    Ok(String::deserialize(field)? == "on")
}

impl Visit {
    /// Reads a URL-encoded body early, so that even a guest's refused form can say where it came from.
    pub async fn receive_form(&self, request: &mut ServiceRequest) -> Result<()> {
        if !request.content_type().eq_ignore_ascii_case("application/x-www-form-urlencoded") {
            return Ok(());
        }
        let too_large = || Error::from(FormRefusal::TooLarge);
        if declared_length(request.request()) > MAX_FORM_KILOBYTES * 1024 {
            return Err(too_large());
        }
        let payload = request.extract::<web::Payload>().await.map_err(|_| Error::Malformed)?;
        let body = payload.to_bytes_limited(MAX_FORM_KILOBYTES * 1024).await.map_err(|_| too_large())?;
        let _ = self.form.set(body.map_err(|_| Error::Malformed)?);
        Ok(())
    }

    /// The picture in a multipart form's `photo` field, which follows its token.
    pub async fn receive_photo(&self, request: &HttpRequest, mut form: Multipart) -> Result<Vec<u8>> {
        let limit = pictures::MAX_MEGABYTES << 20;
        let too_large = || Error::from(FormRefusal::PictureTooLarge);
        if declared_length(request) > limit + 4096 {
            return Err(too_large());
        }
        let (mut token, mut photo) = (None, Vec::new());
        for _ in 0..2 {
            let Ok(Some(mut field)) = form.try_next().await else { break };
            let bytes = field.bytes(limit).await.map_err(|_| too_large())?.map_err(|_| Error::Malformed)?;
            match field.name() {
                Some("csrf") => token = String::from_utf8(bytes.into()).ok(),
                Some("photo") => photo = bytes.into(),
                _ => {}
            }
        }
        self.check_token(token)?;
        Ok(photo)
    }

    /// Where the posted form asked to return to, if that is on this site.
    pub fn next(&self) -> Option<String> {
        self.field("next").filter(|next| paths::on_this_site(next).is_some())
    }

    fn check_token(&self, sent: Option<String>) -> Result<()> {
        match (self.recall("csrf"), sent) {
            (Some(token), Some(sent)) if secrets::same(&token, &sent) => Ok(()),
            _ => Err(FormRefusal::Stale.into()),
        }
    }

    fn field(&self, name: &str) -> Option<String> {
        url::form_urlencoded::parse(self.body())
            .find(|(field, _)| field == name)
            .map(|(_, value)| value.into_owned())
    }

    fn body(&self) -> &[u8] {
        self.form.get().map_or(&[], |body| body)
    }
}

fn declared_length(request: &HttpRequest) -> usize {
    ContentLength::parse(request).map_or(0, usize::from)
}
