//! Forms that may carry pictures.

use actix_multipart::Multipart;
use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::TryStreamExt;
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;

use super::Frame;
use super::forms::FormRefusal;
use super::posted::{MAX_FORM_KILOBYTES, Posted, declared_length};
use crate::base::error::{Error, InField, Result};
use crate::base::i18n::message;
use crate::base::secrets;

pub const MAX_PICTURE_MEGABYTES: usize = 10;
/// A picture that is too large is still read up to here, so that the form can come back with its text.
const MAX_BODY_MEGABYTES: usize = 64;
const MAX_FIELDS: usize = 32;

/// As [`super::Form`], and it also takes a multipart body with a `photo` field.
pub struct Upload<T> {
    pub fields: T,
    photo: Photo,
}

enum Photo {
    None,
    Received(Vec<u8>),
    TooLarge,
}

impl<T> Upload<T> {
    /// `None` if no file was chosen.
    pub fn photo(&self) -> Result<Option<Vec<u8>>> {
        match &self.photo {
            Photo::None => Ok(None),
            Photo::Received(bytes) => Ok(Some(bytes.clone())),
            Photo::TooLarge => Err(FormRefusal::PictureTooLarge.into()),
        }
    }

    pub fn required_photo(&self) -> Result<Vec<u8>> {
        self.photo()?
            .ok_or(message("problem-picture-format"))
            .in_field("photo")
    }
}

impl<T: DeserializeOwned + 'static> FromRequest for Upload<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let (request, payload) = (request.clone(), payload.take());
        Box::pin(async move {
            let f = Frame::of(&request)?;
            let mut photo = Photo::None;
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
                photo = received?;
            }
            Ok(Self {
                fields: f.checked_form()?,
                photo,
            })
        })
    }
}

async fn receive(mut form: Multipart, posted: &mut Posted) -> Result<Photo> {
    let mut photo = Photo::None;
    let mut bytes_left = MAX_BODY_MEGABYTES << 20;
    for _ in 0..MAX_FIELDS {
        let Some(mut field) = form.try_next().await.map_err(|_| Error::Malformed)? else {
            return Ok(photo);
        };
        let name = field.name().unwrap_or_default().to_owned();
        let limit = if name == "photo" {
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
        match name.as_str() {
            "photo" if bytes.len() > limit => photo = Photo::TooLarge,
            "photo" if bytes.is_empty() => {}
            "photo" => {
                posted.file_digests.push(secrets::sha(&bytes));
                photo = Photo::Received(bytes);
            }
            _ if bytes.len() > limit => return Err(FormRefusal::TooLarge.into()),
            _ => posted
                .fields
                .push((name, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    Err(Error::Malformed)
}
