//! From a picture's id to its bytes.

use actix_web::{HttpResponse, HttpResponseBuilder};
use base64::prelude::*;
use diesel::prelude::*;

use super::storage_down;
use crate::base::error::{Error, Result};
use crate::base::picture_files::{self, Format};
use crate::store::sql::schema::{picture_files as files, pictures};
use crate::store::{Sql, Store};

#[derive(Queryable)]
pub struct Picture {
    id: String,
    pub is_guarded: bool,
    is_in_storage: bool,
    bytes_in_sql: Option<Vec<u8>>,
}

/// `NotFound` unless something holds it. Does not check that the viewer may see it.
pub fn find(sql: &mut Sql, id: &str) -> Result<Picture> {
    let held = pictures::table.find(id).filter(pictures::holders.gt(0));
    let found = held
        .left_join(files::table)
        .select((
            pictures::id,
            pictures::is_guarded,
            pictures::is_in_storage,
            files::bytes.nullable(),
        ))
        .first(sql);
    found.optional()?.ok_or(Error::NotFound)
}

impl Picture {
    pub async fn respond(
        self,
        store: &Store,
        mut response: HttpResponseBuilder,
    ) -> Result<HttpResponse> {
        response.content_type(Format::of(&self.id).content_type());
        Ok(response.body(self.into_bytes(store).await?))
    }

    /// The picture itself, in a form that fits in JSON and that a browser opens.
    pub async fn into_data_url(self, store: &Store) -> Result<String> {
        let content_type = Format::of(&self.id).content_type();
        let base64 = BASE64_STANDARD.encode(self.into_bytes(store).await?);
        Ok(format!("data:{content_type};base64,{base64}"))
    }

    pub async fn into_bytes(self, store: &Store) -> Result<Vec<u8>> {
        if self.bytes_in_sql.is_some() || !self.is_in_storage {
            return self.bytes_in_sql.ok_or(Error::NotFound);
        }
        let name = picture_files::name(&self.id);
        let stored = store.with_storage(move |storage| storage.get(&name));
        if let Some(bytes) = stored.await.map_err(storage_down)? {
            return Ok(bytes);
        }
        // It may just have been moved into SQL.
        let again = store.read(move |db| find(db.sql, &self.id)).await?;
        again.bytes_in_sql.ok_or_else(|| {
            tracing::error!("picture {} is missing from the storage", again.id);
            Error::NotFound
        })
    }
}
