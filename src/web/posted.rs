//! The fields of a posted form, before any handler has made sense of them.

use actix_web::dev::{Payload, ServiceRequest};
use actix_web::http::header::{ContentLength, Header};
use actix_web::web::BytesMut;
use actix_web::{HttpMessage, HttpRequest};
use futures_util::{StreamExt, TryStreamExt, stream};
use serde::de::DeserializeOwned;

use super::limits::{FormSize, MAX_FIELDS};
use super::refusal::FormRefusal;
use crate::base::error::{Error, Result};
use crate::base::i18n::Language;

/// Asks for a failed form to be shown again in this language, and for nothing to be done.
pub const SWITCH_LANGUAGE: &str = "switch_language";

#[derive(Clone, Default)]
pub struct Posted {
    pub(super) fields: Vec<(String, String)>,
    /// Each with its field's name.
    pub(super) file_digests: Vec<(String, String)>,
    /// The body is longer than a usual form's, and has been left for a handler that takes such.
    pub(super) is_unread: bool,
}

impl Posted {
    /// Reads a short URL-encoded body early, so that even a guest's refused form can say where it came from.
    pub async fn receive(request: &mut ServiceRequest) -> Result<Self> {
        if !request
            .content_type()
            .eq_ignore_ascii_case("application/x-www-form-urlencoded")
        {
            return Ok(Self::default());
        }
        let (request, payload) = request.parts_mut();
        let posted = Self::read(request, payload, FormSize::Usual).await?;
        Ok(posted.unwrap_or(Self {
            is_unread: true,
            ..Self::default()
        }))
    }

    /// `None` for a body that is larger than `size`, which can then still be read from its start.
    pub(super) async fn read(
        request: &HttpRequest,
        payload: &mut Payload,
        size: FormSize,
    ) -> Result<Option<Self>> {
        if declared_length(request).unwrap_or(0) > size.bytes() {
            return Ok(None);
        }
        let mut body = BytesMut::new();
        while let Some(chunk) = payload.try_next().await.map_err(|_| Error::Malformed)? {
            body.extend_from_slice(&chunk);
            if body.len() > size.bytes() {
                let whole = stream::iter([Ok(body.freeze())]).chain(Payload::take(payload));
                *payload = Payload::from(whole.boxed_local());
                return Ok(None);
            }
        }
        // A field takes far more memory than the two bytes that can spell one.
        if body.iter().filter(|byte| **byte == b'&').count() >= MAX_FIELDS {
            return Err(FormRefusal::TooManyFields.into());
        }
        Ok(Some(Self::parse(&body)))
    }

    pub fn parse(url_encoded: &[u8]) -> Self {
        Self {
            fields: url::form_urlencoded::parse(url_encoded)
                .into_owned()
                .collect(),
            ..Self::default()
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .find(|(field, _)| field == name)
            .map(|(_, value)| value.as_str())
    }

    pub fn new_language(&self) -> Option<Language> {
        Language::of_tag(self.get(SWITCH_LANGUAGE)?)
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        let encoded = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(&self.fields)
            .finish();
        serde_html_form::from_str(&encoded).map_err(|_| Error::Malformed)
    }

    /// A password is never written back into a page, nor digested.
    pub(super) fn without_passwords(&self) -> impl Iterator<Item = &(String, String)> {
        self.fields
            .iter()
            .filter(|(name, _)| !name.contains("password"))
    }
}

/// `None` for a body that comes in chunks.
pub(super) fn declared_length(request: &HttpRequest) -> Option<usize> {
    ContentLength::parse(request).ok().map(usize::from)
}
