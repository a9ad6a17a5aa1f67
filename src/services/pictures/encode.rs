//! From decoded pixels to the file that is served.

use std::io::Cursor;

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Pixel, Rgba, RgbaImage, imageops};
use moxcms::{ColorProfile, Layout};
use mozjpeg_rs::{Encoder, Preset, Subsampling};

use super::decode::Decoded;
use super::{Rendition, Shape, unreadable};
use crate::base::i18n::Message;
use crate::base::picture_files::Format;

const JPEG_QUALITY: u8 = 75;
const WHITE: Rgba<u8> = Rgba([255; 4]);
const CHARCOAL: Rgba<u8> = Rgba([48, 42, 38, 255]);
/// A picture that is lighter than this on average would be lost on white.
const NEARLY_WHITE: u64 = 225;

pub(super) fn render(decoded: &Decoded, shape: Shape) -> Result<Rendition, Message> {
    let fitted = unpremultiply(shape.fit(&decoded.premultiplied).into_rgba8());
    let profile = decoded.colour_profile.as_deref();
    let picture = profile
        .and_then(|profile| to_srgb(&fitted, profile))
        .unwrap_or(fitted);
    let (mut format, mut bytes) = (Format::Jpeg, jpeg(&picture)?);
    if shape.is_logo() {
        let png = png(&picture)?;
        // A photo that serves as a logo would be many times larger as a PNG.
        if png.len() < bytes.len() || picture.pixels().any(|pixel| pixel.alpha() < 255) {
            (format, bytes) = (Format::Png, png);
        }
    }
    Ok(Rendition {
        bytes,
        format,
        width: picture.width(),
        height: picture.height(),
    })
}

fn unpremultiply(mut picture: RgbaImage) -> RgbaImage {
    for pixel in picture.pixels_mut() {
        let alpha = u16::from(pixel.alpha()).max(1);
        for colour in &mut pixel.0[..3] {
            *colour = (u16::from(*colour) * 255 / alpha).min(255) as u8;
        }
    }
    picture
}

fn jpeg(picture: &RgbaImage) -> Result<Vec<u8>, Message> {
    let (width, height) = picture.dimensions();
    let mut opaque = RgbaImage::from_pixel(width, height, ground_for(picture));
    imageops::overlay(&mut opaque, picture, 0, 0);
    Encoder::new(Preset::ProgressiveBalanced)
        .quality(JPEG_QUALITY)
        .subsampling(Subsampling::S420)
        .encode_rgba(&opaque, width, height)
        .map_err(unreadable)
}

/// What shows through where the picture is clear.
fn ground_for(picture: &RgbaImage) -> Rgba<u8> {
    let (mut light, mut weight) = (0, 0);
    for pixel in picture.pixels() {
        light += u64::from(pixel.to_luma()[0]) * u64::from(pixel.alpha());
        weight += u64::from(pixel.alpha());
    }
    if light > NEARLY_WHITE * weight {
        CHARCOAL
    } else {
        WHITE
    }
}

fn png(picture: &RgbaImage) -> Result<Vec<u8>, Message> {
    let mut file = Cursor::new(Vec::new());
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Best, FilterType::Adaptive);
    picture.write_with_encoder(encoder).map_err(unreadable)?;
    Ok(file.into_inner())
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
