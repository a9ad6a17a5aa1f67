//! Forms that may carry files.

use actix_multipart::Multipart;
use actix_web::dev::Payload;
use actix_web::web::Bytes;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::TryStreamExt;
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;

use super::forms::FormRefusal;
use super::posted::{Posted, declared_length};
use super::{Frame, in_turn};
use crate::base::error::{Error, Result};
use crate::base::secrets;

pub const MAX_FILE_MEGABYTES: usize = 10;
/// A file that is too large is still read up to here, so that the form can come back with its text.
const MAX_BODY_MEGABYTES: usize = 64;
const MAX_FIELDS: usize = 32;

const FILE_FIELDS: [&str; 3] = ["photo", "logo", "file"];

/// As [`super::Form`], and it also takes a multipart body with files.
pub struct Upload<T> {
    pub fields: T,
    files: Files,
}

/// Each with its field's name, in the order in which they were sent.
type Files = Vec<(String, File)>;

enum File {
    Received(Bytes),
    TooLarge,
}

impl<T> Upload<T> {
    /// The files that were chosen in a field.
    pub fn files(&self, field: &str) -> Result<Vec<Bytes>> {
        let chosen = self.files.iter().filter(|(name, _)| name == field);
        chosen
            .map(|(_, file)| match file {
                File::Received(bytes) => Ok(bytes.clone()),
                File::TooLarge => Err(FormRefusal::FileTooLarge.into()),
            })
            .collect()
    }
}

impl<T: DeserializeOwned + 'static> FromRequest for Upload<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let payload = payload.take();
        in_turn(request, async move |request| {
            let f = Frame::of(&request)?;
            let mut files = Files::new();
            if request
                .content_type()
                .eq_ignore_ascii_case("multipart/form-data")
            {
                if declared_length(&request) > MAX_BODY_MEGABYTES << 20 {
                    return Err(FormRefusal::FileTooLarge.into());
                }
                let mut posted = f.posted.take();
                let received =
                    receive(Multipart::new(request.headers(), payload), &mut posted).await;
                f.posted.replace(posted);
                files = received?;
            }
            Ok(Self {
                fields: f.checked_form()?,
                files,
            })
        })
    }
}

async fn receive(mut form: Multipart, posted: &mut Posted) -> Result<Files> {
    let mut files = Files::new();
    let mut bytes_left = MAX_BODY_MEGABYTES << 20;
    for _ in 0..MAX_FIELDS {
        let Some(mut field) = form.try_next().await.map_err(|_| Error::Malformed)? else {
            return Ok(files);
        };
        let name = field.name().unwrap_or_default().to_owned();
        let is_file = FILE_FIELDS.contains(&name.as_str());
        let limit = if is_file {
            MAX_FILE_MEGABYTES << 20
        } else {
            posted.size.kilobytes() << 10
        };
        let mut bytes = Vec::new();
        while let Some(chunk) = field.try_next().await.map_err(|_| Error::Malformed)? {
            bytes_left = bytes_left
                .checked_sub(chunk.len())
                .ok_or(FormRefusal::FileTooLarge)?;
            if bytes.len() <= limit {
                bytes.extend_from_slice(&chunk);
            }
        }
        match (is_file, bytes.len() > limit) {
            (true, true) => files.push((name, File::TooLarge)),
            (true, false) if bytes.is_empty() => {}
            (true, false) => {
                posted
                    .file_digests
                    .push((name.clone(), secrets::sha(&bytes)));
                files.push((name, File::Received(bytes.into())));
            }
            (false, true) => return Err(FormRefusal::TooLarge(posted.size).into()),
            (false, false) => posted
                .fields
                .push((name, String::from_utf8_lossy(&bytes).into_owned())),
        }
    }
    Err(Error::Malformed)
}
