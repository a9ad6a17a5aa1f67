//! From an uploaded file to JPEGs of the sizes that are wanted.

use std::io::Cursor;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, ImageDecoder, ImageReader, Rgba, RgbaImage};
use moxcms::{ColorProfile, Layout};

use super::{Rendition, Shape};
use crate::base::i18n::{Message, message};

/// Enough for a phone's 50-megapixel camera.
const MAX_MEGAPIXELS: u64 = 52;
const JPEG_QUALITY: u8 = 85;

fn unreadable<E>(_: E) -> Message {
    message("problem-picture-format")
}

/// Gives a rendition in each shape.
pub(super) fn convert(upload: &[u8], shapes: &[Shape]) -> Result<Vec<Rendition>, Message> {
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
    let mut picture = shrink(
        DynamicImage::from_decoder(decoder).map_err(unreadable)?,
        shapes,
    );
    picture.apply_orientation(orientation);

    let rendered = shapes
        .iter()
        .map(|shape| render(&picture, *shape, colour_profile.as_deref()));
    rendered.collect()
}

/// Turning and resizing each copy the whole picture. This needs no copy, and leaves twice the detail that is wanted.
fn shrink(picture: DynamicImage, shapes: &[Shape]) -> DynamicImage {
    let (width, height) = (picture.width(), picture.height());
    let excess = |shape: &Shape| match shape {
        Shape::Square(side) => width.min(height) / (2 * side),
        Shape::Whole(side) | Shape::AtMost(side) => width.max(height) / (2 * side),
    };
    match shapes.iter().map(excess).min() {
        Some(factor @ 2..) => {
            picture.thumbnail_exact(width.div_ceil(factor), height.div_ceil(factor))
        }
        _ => picture,
    }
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
        bytes: jpeg,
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
