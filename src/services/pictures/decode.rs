//! From an uploaded file to upright pixels, with little more detail than is wanted.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Shape, jpeg, unreadable};
use crate::base::i18n::{Message, message};

/// Enough for a phone's 50-megapixel camera.
const MAX_MEGAPIXELS: u64 = 52;

pub(super) struct Decoded {
    /// Colours are multiplied by their alpha, so that those of clear pixels don't bleed into edges when it is scaled.
    pub premultiplied: DynamicImage,
    pub colour_profile: Option<Vec<u8>>,
}

pub(super) fn decode(upload: &[u8], shapes: &[Shape]) -> Result<Decoded, Message> {
    let format = image::guess_format(upload).map_err(unreadable)?;
    let reader = ImageReader::with_format(Cursor::new(upload), format);
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    // Sixteen bits to a channel count double.
    let most = MAX_MEGAPIXELS * 1_000_000;
    if !(1..=most).contains(&(u64::from(width) * u64::from(height)))
        || decoder.total_bytes() > 4 * most
    {
        return Err(message("problem-picture-pixels").number(MAX_MEGAPIXELS));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let colour_profile = decoder.icc_profile().map_err(unreadable)?;
    let picture = if format == ImageFormat::Jpeg {
        drop(decoder);
        jpeg::decode(upload, largest_scale(shapes, width, height))?.into()
    } else {
        premultiply(DynamicImage::from_decoder(decoder).map_err(unreadable)?)
    };
    let mut premultiplied = shrink(picture, shapes);
    premultiplied.apply_orientation(orientation);
    Ok(Decoded {
        premultiplied,
        colour_profile,
    })
}

fn largest_scale(shapes: &[Shape], width: u32, height: u32) -> f64 {
    let scales = shapes.iter().map(|shape| shape.scale(width, height));
    scales.fold(0.0, f64::max)
}

fn premultiply(picture: DynamicImage) -> DynamicImage {
    if !picture.has_alpha() {
        return picture;
    }
    let mut pixels = picture.into_rgba8();
    for pixel in pixels.pixels_mut() {
        let alpha = u16::from(pixel[3]);
        for colour in &mut pixel.0[..3] {
            *colour = (u16::from(*colour) * alpha / 255) as u8;
        }
    }
    pixels.into()
}

/// Turning and resizing each copy the whole picture. This needs no copy, and leaves twice the detail that is wanted.
fn shrink(picture: DynamicImage, shapes: &[Shape]) -> DynamicImage {
    let (width, height) = (picture.width(), picture.height());
    match (0.5 / largest_scale(shapes, width, height)) as u32 {
        factor @ 2.. => picture.thumbnail_exact(width.div_ceil(factor), height.div_ceil(factor)),
        _ => picture,
    }
}
