//! Uploaded pictures. Each is decoded and encoded afresh, so nothing of the original file is ever served.

use std::io::Cursor;
use std::sync::LazyLock;

use actix_web::web::Bytes;
use base64::prelude::*;
use diesel::prelude::*;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};
use moxcms::{ColorProfile, Layout};

use super::feature::{Feature, OwnedTable};
use super::rate_limit::{Limit, Limits};
use crate::base::error::{InField, Result};
use crate::base::gate::Gate;
use crate::base::i18n::{Message, message};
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

/// Enough for a phone's 50-megapixel camera.
const MAX_MEGAPIXELS: u64 = 52;
const JPEG_QUALITY: u8 = 85;

#[derive(Clone, Copy)]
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

#[derive(Clone)]
pub struct Jpeg(pub Vec<u8>);

/// One size of a picture.
#[derive(Clone)]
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
    DECODING
        .run(move || convert(&upload, shapes))
        .await?
        .in_field(field)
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

fn unreadable<E>(_: E) -> Message {
    message("problem-picture-format")
}

/// Gives a rendition in each shape.
pub fn convert<const N: usize>(
    upload: &[u8],
    shapes: [Shape; N],
) -> Result<[Rendition; N], Message> {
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
    let colour_profile = decoder.icc_profile().map_err(unreadable)?;
    let mut picture = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    picture.apply_orientation(orientation);

    let rendered = shapes
        .iter()
        .map(|shape| render(&picture, *shape, colour_profile.as_deref()));
    rendered
        .collect::<Result<Vec<_>, _>>()?
        .try_into()
        .map_err(unreadable)
}

fn render(
    picture: &DynamicImage,
    shape: Shape,
    colour_profile: Option<&[u8]>,
) -> Result<Rendition, Message> {
    let fitted = fit(picture, shape).into_rgba8();
    let in_srgb = colour_profile
        .and_then(|profile| to_srgb(&fitted, profile))
        .unwrap_or(fitted);
    let mut on_white = RgbaImage::from_pixel(in_srgb.width(), in_srgb.height(), Rgba([255; 4]));
    imageops::overlay(&mut on_white, &in_srgb, 0, 0);
    let mut jpeg = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY);
    DynamicImage::from(on_white)
        .into_rgb8()
        .write_with_encoder(encoder)
        .map_err(unreadable)?;
    Ok(Rendition {
        jpeg: Jpeg(jpeg),
        width: in_srgb.width(),
        height: in_srgb.height(),
    })
}

fn fit(picture: &DynamicImage, shape: Shape) -> DynamicImage {
    match shape {
        Shape::AtMost(side) if picture.width().max(picture.height()) <= side => picture.clone(),
        Shape::Whole(side) | Shape::AtMost(side) => {
            picture.resize(side, side, FilterType::Triangle)
        }
        Shape::Square(side) => {
            let kept = picture.width().min(picture.height());
            // In a portrait, the face is nearer the top.
            let (left, top) = ((picture.width() - kept) / 2, (picture.height() - kept) / 4);
            picture
                .crop_imm(left, top, kept, kept)
                .resize_exact(side, side, FilterType::Triangle)
        }
    }
}

/// The profile goes with the rest of the metadata, and without it a phone's Display P3 would look washed out.
/// `None` for a profile that is damaged, or is not for red, green and blue.
fn to_srgb(picture: &RgbaImage, profile: &[u8]) -> Option<RgbaImage> {
    let source = ColorProfile::new_from_slice(profile).ok()?;
    let srgb = ColorProfile::new_srgb();
    let transform = source
        .create_transform_8bit(Layout::Rgba, &srgb, Layout::Rgba, Default::default())
        .ok()?;
    let mut converted = picture.clone();
    transform.transform(picture, &mut converted).ok()?;
    Some(converted)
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
