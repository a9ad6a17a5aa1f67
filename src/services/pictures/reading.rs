//! From a picture's id to its bytes.

use actix_web::{HttpResponse, HttpResponseBuilder};
use base64::prelude::*;
use diesel::prelude::*;

use crate::base::error::{Error, Result};
use crate::store::Sql;
use crate::store::sql::schema::{picture_files, pictures};

#[derive(Queryable)]
pub struct Picture {
    pub is_guarded: bool,
    bytes: Vec<u8>,
}

/// `NotFound` unless something holds it. Does not check that the viewer may see it.
pub fn find(sql: &mut Sql, id: &str) -> Result<Picture> {
    let held = pictures::table.find(id).filter(pictures::holders.gt(0));
    let found = held
        .inner_join(picture_files::table)
        .select((pictures::is_guarded, picture_files::bytes))
        .first(sql);
    found.optional()?.ok_or(Error::NotFound)
}

impl Picture {
    pub fn respond(self, mut response: HttpResponseBuilder) -> HttpResponse {
        response.content_type("image/jpeg").body(self.bytes)
    }

    /// The picture itself, in a form that fits in JSON and that a browser opens.
    pub fn data_url(&self) -> String {
        format!(
            "data:image/jpeg;base64,{}",
            BASE64_STANDARD.encode(&self.bytes)
        )
    }
}
