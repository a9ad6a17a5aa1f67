//! Forms that may carry files, or a long text. Put one last in a handler's signature: its body is then read only for
//! someone who has passed the checks before it.

use actix_multipart::Multipart;
use actix_web::dev::Payload;
use actix_web::{FromRequest, HttpMessage, HttpRequest};
use futures_util::future::LocalBoxFuture;
use serde::de::DeserializeOwned;

use super::limits::{FormSize, MAX_BODY_BYTES};
use super::multipart::{self, ChosenFile, Spooled};
use super::posted::{Posted, declared_length};
use super::refusal::FormRefusal;
use super::upload_budget::Share;
use super::{Frame, in_turn};
use crate::base::error::{Error, Result};

/// A body up to this long is little more than a usual form, and is never turned away for want of room.
const SMALL_BODY: usize = 128 << 10;
/// A long text is held in memory, and copied as it is decoded and parsed.
const COPIES_OF_LONG_TEXT: usize = 6;

/// As [`super::Form`], and it also takes a multipart body with files.
pub struct Upload<T> {
    pub fields: T,
    files: Vec<ChosenFile>,
    _share: Option<Share>,
}

/// As [`Upload`], with room for a pasted spreadsheet.
pub struct LongUpload<T>(pub Upload<T>);

impl<T> Upload<T> {
    /// The files that were chosen in a field.
    pub fn files(&self, field: &str) -> Result<Vec<Spooled>> {
        let chosen = self.files.iter().filter(|file| file.field == field);
        chosen
            .map(|file| file.content.clone().ok_or(FormRefusal::FileTooLarge.into()))
            .collect()
    }
}

impl<T: DeserializeOwned> Upload<T> {
    async fn receive(request: HttpRequest, mut payload: Payload, size: FormSize) -> Result<Self> {
        let f = Frame::of(&request)?;
        let (mut files, mut share) = (Vec::new(), None);
        if request
            .content_type()
            .eq_ignore_ascii_case("multipart/form-data")
        {
            let length = declared_length(&request).unwrap_or(MAX_BODY_BYTES);
            if length > MAX_BODY_BYTES {
                return Err(FormRefusal::FileTooLarge.into());
            }
            share = make_room(&f, length, size)?;
            let mut posted = f.posted.take();
            let form = Multipart::new(request.headers(), payload);
            let received = multipart::receive(form, size, &mut posted).await;
            f.posted.replace(posted);
            files = received?;
        } else if size == FormSize::Long && f.posted.borrow().is_unread {
            let length = declared_length(&request).unwrap_or(size.bytes());
            share = make_room(&f, length, size)?;
            let posted = Posted::read(&request, &mut payload, size).await?;
            f.posted.replace(posted.ok_or(FormRefusal::TooLarge(size))?);
        }
        Ok(Self {
            fields: f.checked_form()?,
            files,
            _share: share,
        })
    }
}

fn make_room(f: &Frame, length: usize, size: FormSize) -> Result<Option<Share>> {
    if length <= SMALL_BODY {
        return Ok(None);
    }
    let account = f.masthead().ok_or(Error::SignInFirst)?.handle;
    let bytes = match size {
        FormSize::Usual => length,
        FormSize::Long => length.saturating_mul(COPIES_OF_LONG_TEXT),
    };
    Ok(Some(Share::take(account, bytes)?))
}

impl<T: DeserializeOwned + 'static> FromRequest for Upload<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let payload = payload.take();
        in_turn(request, |request| {
            Self::receive(request, payload, FormSize::Usual)
        })
    }
}

impl<T: DeserializeOwned + 'static> FromRequest for LongUpload<T> {
    type Error = Error;
    type Future = LocalBoxFuture<'static, Result<Self>>;

    fn from_request(request: &HttpRequest, payload: &mut Payload) -> Self::Future {
        let payload = payload.take();
        in_turn(request, async |request| {
            Upload::receive(request, payload, FormSize::Long)
                .await
                .map(Self)
        })
    }
}
