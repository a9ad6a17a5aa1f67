//! Uploaded pictures. Each is decoded and encoded afresh, so nothing of the original file is ever served.

mod decode;
pub mod worker;

use std::sync::LazyLock;

use actix_web::web::Bytes;
use base64::prelude::*;
use diesel::prelude::*;
use serde::{Deserialize, Serialize};

use super::feature::{Feature, OwnedTable};
use super::rate_limit::{Limit, Limits};
use crate::base::error::{InField, Result};
use crate::base::gate::Gate;
use crate::base::i18n::message;
use crate::base::ids::DinerId;
use crate::base::secrets;
use crate::store::sql::schema::pictures;
use crate::store::{Sql, Tx};
use crate::web::Upload;

pub static FEATURE: Feature = Feature {
    // Whichever row holds a picture's id erases and exports it.
    tables: &[OwnedTable::impersonal("pictures").with_large_rows()],
    ..Feature::EMPTY
};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Shape {
    /// Cropped to a square of this side.
    Square(u32),
    /// Whole, and scaled until its longer side is this.
    Whole(u32),
    /// As `Whole`, but never enlarged.
    AtMost(u32),
}

pub const AVATAR: Shape = Shape::Square(320);
pub const LOGO: Shape = Shape::Whole(320);
pub const PHOTO: Shape = Shape::Whole(1200);

#[derive(Clone, Serialize, Deserialize)]
pub struct Jpeg(pub Vec<u8>);

/// One size of a picture.
#[derive(Clone, Serialize, Deserialize)]
pub struct Rendition {
    pub jpeg: Jpeg,
    pub width: u32,
    pub height: u32,
}

/// The picture that was chosen in one field of a form, if one was.
pub async fn receive<T>(
    form: &Upload<T>,
    field: &'static str,
    shape: Shape,
    limits: &Limits,
    uploader: DinerId,
) -> Result<Option<Jpeg>> {
    let Some(upload) = form.files(field)?.pop() else {
        return Ok(None);
    };
    limits.spend(Limit::Upload, uploader)?;
    let [only] = convert_in_turn(upload, field, [shape]).await?;
    Ok(Some(only.jpeg))
}

pub async fn convert_in_turn<const N: usize>(
    upload: Bytes,
    field: &'static str,
    shapes: [Shape; N],
) -> Result<[Rendition; N]> {
    // One at a time: the largest takes a few hundred megabytes to decode.
    static DECODING: LazyLock<Gate> = LazyLock::new(|| Gate::new(1, 16));
    let converted = DECODING.run(move || worker::convert(&upload, &shapes));
    let renditions = converted.await??.in_field(field)?;
    Ok(renditions
        .try_into()
        .map_err(|_| anyhow::anyhow!("a rendition is missing"))?)
}

/// For a form that is nothing but a `photo`.
pub async fn require<T>(
    form: &Upload<T>,
    shape: Shape,
    limits: &Limits,
    uploader: DinerId,
) -> Result<Jpeg> {
    receive(form, "photo", shape, limits, uploader)
        .await?
        .ok_or(message("problem-picture-format"))
        .in_field("photo")
}

/// Gives the new picture's id. An id's picture never changes, so browsers may keep it for ever.
pub fn save(tx: &mut Tx, Jpeg(jpeg): &Jpeg) -> QueryResult<String> {
    let id = secrets::token();
    diesel::insert_into(pictures::table)
        .values((pictures::id.eq(&id), pictures::jpeg.eq(jpeg)))
        .execute(tx.sql)?;
    Ok(id)
}

pub fn load(sql: &mut Sql, id: &str) -> QueryResult<Jpeg> {
    pictures::table
        .find(id)
        .select(pictures::jpeg)
        .first(sql)
        .map(Jpeg)
}

pub fn delete(tx: &mut Tx, id: Option<&str>) -> QueryResult<()> {
    id.map_or(Ok(()), |id| {
        diesel::delete(pictures::table.find(id))
            .execute(tx.sql)
            .map(drop)
    })
}

impl Jpeg {
    /// The picture itself, in a form that fits in JSON and that a browser opens.
    pub fn data_url(&self) -> String {
        format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(&self.0))
    }
}

pub fn find(sql: &mut Sql, id: &str) -> QueryResult<Option<Jpeg>> {
    load(sql, id).optional()
}
