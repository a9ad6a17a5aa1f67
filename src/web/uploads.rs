//! Forms that may carry pictures.

use actix_multipart::Multipart;
use actix_web::dev::Payload;
use actix_web::web::Bytes;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::TryStreamExt;
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;

use super::Frame;
use super::forms::FormRefusal;
use super::posted::{MAX_FORM_KILOBYTES, Posted, declared_length};
use crate::base::error::{Error, Result};
use crate::base::secrets;

pub const MAX_PICTURE_MEGABYTES: usize = 10;
/// A picture that is too large is still read up to here, so that the form can come back with its text.
const MAX_BODY_MEGABYTES: usize = 64;
const MAX_FIELDS: usize = 32;

const PICTURE_FIELDS: [&str; 2] = ["photo", "logo"];

/// As [`super::Form`], and it also takes a multipart body with pictures.
pub struct Upload<T> {
    pub fields: T,
    pictures: Pictures,
}

/// Each with its field's name, in the order in which they were sent.
type Pictures = Vec<(String, Picture)>;

enum Picture {
    Received(Bytes),
    TooLarge,
}

impl<T> Upload<T> {
    /// The files that were chosen in a field.
    pub fn pictures(&self, field: &str) -> Result<Vec<Bytes>> {
        let chosen = self.pictures.iter().filter(|(name, _)| name == field);
        chosen
            .map(|(_, picture)| match picture {
                Picture::Received(bytes) => Ok(bytes.clone()),
                Picture::TooLarge => Err(FormRefusal::PictureTooLarge.into()),
            })
            .collect()
    }
}

impl<T: DeserializeOwned + 'static> FromRequest for Upload<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let f = Frame::of(&request)?;
            let mut pictures = Pictures::new();
            if request
                .content_type()
                .eq_ignore_ascii_case("multipart/form-data")
            {
                if declared_length(&request) > MAX_BODY_MEGABYTES << 20 {
                    return Err(FormRefusal::PictureTooLarge.into());
                }
                let mut posted = Posted::default();
                let received =
                    receive(Multipart::new(request.headers(), payload), &mut posted).await;
                f.posted.replace(posted);
                pictures = received?;
            }
            Ok(Self {
                fields: f.checked_form()?,
                pictures,
            })
        })
    }
}

async fn receive(mut form: Multipart, posted: &mut Posted) -> Result<Pictures> {
    let mut pictures = Pictures::new();
    let mut bytes_left = MAX_BODY_MEGABYTES << 20;
    for _ in 0..MAX_FIELDS {
        let Some(mut field) = form.try_next().await.map_err(|_| Error::Malformed)? else {
            return Ok(pictures);
        };
        let name = field.name().unwrap_or_default().to_owned();
        let is_picture = PICTURE_FIELDS.contains(&name.as_str());
        let limit = if is_picture {
            MAX_PICTURE_MEGABYTES << 20
        } else {
            MAX_FORM_KILOBYTES << 10
        };
        let mut bytes = Vec::new();
        while let Some(chunk) = field.try_next().await.map_err(|_| Error::Malformed)? {
            bytes_left = bytes_left
                .checked_sub(chunk.len())
                .ok_or(FormRefusal::PictureTooLarge)?;
            if bytes.len() <= limit {
                bytes.extend_from_slice(&chunk);
            }
        }
        match (is_picture, bytes.len() > limit) {
            (true, true) => pictures.push((name, Picture::TooLarge)),
            (true, false) if bytes.is_empty() => {}
            (true, false) => {
                posted
                    .file_digests
                    .push((name.clone(), secrets::sha(&bytes)));
                pictures.push((name, Picture::Received(bytes.into())));
            }
            (false, true) => return Err(FormRefusal::TooLarge.into()),
            (false, false) => posted
                .fields
                .push((name, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    Err(Error::Malformed)
}
