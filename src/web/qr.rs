//! QR codes, drawn into the page or saved as a file.

use std::io::Cursor;

use image::{GrayImage, ImageFormat, Luma};
use qrcode::render::svg;
use qrcode::{Color, EcLevel, QrCode};

use crate::base::error::{Error, Result};

/// In modules, as the standard asks.
const MARGIN: u32 = 4;
const PIXELS_TO_A_MODULE: u32 = 20;

/// SVG markup that holds nothing but squares, and so is safe to include as it is.
pub fn svg(url: &str) -> Result<String> {
    let document = encode(url)?
        .render::<svg::Color>()
        .module_dimensions(1, 1)
        .build();
    Ok(document[document.find("<svg").unwrap_or(0)..].to_owned())
}

pub fn png(url: &str) -> Result<Vec<u8>> {
    let code = encode(url)?;
    let width = code.width() as u32;
    let module = |pixel: u32| {
        (pixel / PIXELS_TO_A_MODULE)
            .checked_sub(MARGIN)
            .filter(|module| *module < width)
    };
    let side = (width + 2 * MARGIN) * PIXELS_TO_A_MODULE;
    let picture = GrayImage::from_fn(side, side, |x, y| match module(x).zip(module(y)) {
        Some((x, y)) if code[(x as usize, y as usize)] == Color::Dark => Luma([0]),
        _ => Luma([u8::MAX]),
    });
    let mut file = Cursor::new(Vec::new());
    picture
        .write_to(&mut file, ImageFormat::Png)
        .map_err(Error::fault)?;
    Ok(file.into_inner())
}

fn encode(url: &str) -> Result<QrCode> {
    QrCode::with_error_correction_level(url, EcLevel::M).map_err(Error::fault)
}
