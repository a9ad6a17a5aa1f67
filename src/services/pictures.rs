//! Uploaded pictures. Each is decoded and encoded afresh, so nothing of the original file is ever served.

use std::io::Cursor;
use std::sync::LazyLock;

use base64::prelude::*;
use diesel::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};

use super::feature::{Feature, OwnedTable};
use crate::base::error::{InField, Result};
use crate::base::gate::Gate;
use crate::base::i18n::{Message, message};
use crate::base::secrets;
use crate::store::sql::schema::pictures;
use crate::store::{Sql, Tx};

pub static FEATURE: Feature = Feature {
    // Whichever row holds a picture's id erases and exports it.
    tables: &[OwnedTable::impersonal("pictures").with_large_rows()],
    ..Feature::EMPTY
};

/// Enough for a phone's 50-megapixel camera.
const MAX_MEGAPIXELS: u64 = 52;
const JPEG_QUALITY: u8 = 85;

/// Width and height. A picture is cropped to fill them.
#[derive(Clone, Copy)]
pub struct Shape(u32, u32);

pub const AVATAR: Shape = Shape(320, 320);
pub const PHOTO: Shape = Shape(1200, 750);

pub struct Jpeg(Vec<u8>);

pub async fn prepare(upload: Vec<u8>, shape: Shape) -> Result<Jpeg> {
    // One at a time: the largest takes a few hundred megabytes to decode.
    static DECODING: LazyLock<Gate> = LazyLock::new(|| Gate::new(1, 16));
    DECODING
        .run(move || convert(&upload, shape))
        .await?
        .in_field("photo")
}

pub fn convert(upload: &[u8], Shape(width, height): Shape) -> Result<Jpeg, Message> {
    fn unreadable<E>(_: E) -> Message {
        message("problem-picture-format")
    }
    let reader = ImageReader::new(Cursor::new(upload))
        .with_guessed_format()
        .map_err(unreadable)?;
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let pixels = u64::from(decoder.dimensions().0) * u64::from(decoder.dimensions().1);
    // Sixteen bits to a channel count double.
    let most = MAX_MEGAPIXELS * 1_000_000;
    if !(1..=most).contains(&pixels) || decoder.total_bytes() > 4 * most {
        return Err(message("problem-picture-pixels").number(MAX_MEGAPIXELS));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);

    // Cropping first keeps a one-pixel-high strip from being scaled to an enormous width.
    let scale = f64::min(
        f64::from(picture.width()) / f64::from(width),
        f64::from(picture.height()) / f64::from(height),
    );
    let [kept_width, kept_height] =
        [width, height].map(|side| ((f64::from(side) * scale) as u32).max(1));
    let (left, top) = (
        (picture.width() - kept_width) / 2,
        (picture.height() - kept_height) / 2,
    );
    let picture = picture
        .crop_imm(left, top, kept_width, kept_height)
        .resize_exact(width, height, FilterType::Triangle);

    let mut on_white = RgbaImage::from_pixel(width, height, Rgba([255; 4]));
    imageops::overlay(&mut on_white, &picture.into_rgba8(), 0, 0);
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    DynamicImage::from(on_white)
        .into_rgb8()
        .write_with_encoder(encoder)
        .map_err(unreadable)?;
    Ok(Jpeg(jpeg))
}

/// Gives the new picture's id. An id's picture never changes, so browsers may keep it for ever.
pub fn save(tx: &mut Tx, Jpeg(jpeg): &Jpeg) -> QueryResult<String> {
    let id = secrets::token();
    diesel::insert_into(pictures::table)
        .values((pictures::id.eq(&id), pictures::jpeg.eq(jpeg)))
        .execute(tx.sql)?;
    Ok(id)
}

pub fn path(id: &str) -> String {
    format!("/pictures/{id}.jpg")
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

impl From<Jpeg> for Vec<u8> {
    fn from(jpeg: Jpeg) -> Self {
        jpeg.0
    }
}
