//! Decodes a JPEG. The `image` crate would do it at full size, which a large progressive one has no room for,
//! and would fill the rest of one that is cut off with grey.

use std::io::Cursor;

use image::RgbImage;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;
use zune_jpeg::{JpegDecoder, JpegScale};

use super::unreadable;
use crate::base::i18n::{Message, message};

/// It is decoded at least this much larger than it is wanted, so that a proper filter has the last word.
const HEADROOM: f64 = 1.2;
const END_MARKER: [u8; 2] = [0xff, 0xd9];

pub(super) fn decode(upload: &[u8], wanted_scale: f64) -> Result<RgbImage, Message> {
    let is_enough = |scale: &JpegScale| {
        scale.numerator() as f64 / scale.denominator() as f64 >= wanted_scale * HEADROOM
    };
    let scales = [JpegScale::Eighth, JpegScale::Quarter, JpegScale::Half];
    // Strict mode refuses many a camera's quirks.
    let options = DecoderOptions::default()
        .set_strict_mode(false)
        .set_max_width(usize::MAX)
        .set_max_height(usize::MAX)
        .jpeg_set_out_colorspace(ColorSpace::RGB)
        .jpeg_set_scale(scales.into_iter().find(is_enough));

    let mut headers = JpegDecoder::new_with_options(Cursor::new(upload), options);
    headers.decode_headers().map_err(unreadable)?;
    let is_progressive = headers.info().is_some_and(|info| info.sof.is_progressive());
    // A thumbnail in the headers has an end marker of its own. Compressed data can't spell one.
    let scans = upload.get(headers.into_inner().position() as usize..);
    if scans
        .unwrap_or_default()
        .windows(2)
        .any(|pair| pair == END_MARKER)
    {
        return pixels(upload, options);
    }
    let cut_off = || message("problem-picture-cut-off");
    if is_progressive {
        return Err(cut_off());
    }
    // Some cameras leave out only the marker. Strict mode tells whether anything else is missing.
    pixels(
        &[upload, &END_MARKER].concat(),
        options.set_strict_mode(true),
    )
    .map_err(|_| cut_off())
}

fn pixels(jpeg: &[u8], options: DecoderOptions) -> Result<RgbImage, Message> {
    let mut decoder = JpegDecoder::new_with_options(Cursor::new(jpeg), options);
    let pixels = decoder.decode().map_err(unreadable)?;
    let (width, height) = decoder.output_dimensions().unwrap_or_default();
    RgbImage::from_raw(width as u32, height as u32, pixels).ok_or(unreadable(()))
}
