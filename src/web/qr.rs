//! QR codes, drawn into the page or saved as a file.

use std::io::Cursor;

use fast_qr::convert::Builder;
use fast_qr::convert::svg::SvgBuilder;
use fast_qr::{ECL, QRBuilder, QRCode};
use image::{GrayImage, ImageFormat, Luma};

use crate::base::error::{Error, Result};

/// In modules, as the standard asks.
const MARGIN: u32 = 4;
const PIXELS_TO_A_MODULE: u32 = 20;

/// SVG markup that holds nothing but squares, and so is safe to include as it is.
pub fn svg(url: &str) -> Result<String> {
    Ok(SvgBuilder::default()
        .margin(MARGIN as usize)
        .to_str(&encode(url)?))
}

pub fn png(url: &str) -> Result<Vec<u8>> {
    let code = encode(url)?;
    let width = code.size as u32;
    let module = |pixel: u32| {
        (pixel / PIXELS_TO_A_MODULE)
            .checked_sub(MARGIN)
            .filter(|module| *module < width)
    };
    let side = (width + 2 * MARGIN) * PIXELS_TO_A_MODULE;
    let picture = GrayImage::from_fn(side, side, |x, y| match module(x).zip(module(y)) {
        Some((x, y)) if code[y as usize][x as usize].value() => Luma([0]),
        _ => Luma([u8::MAX]),
    });
    let mut file = Cursor::new(Vec::new());
    picture
        .write_to(&mut file, ImageFormat::Png)
        .map_err(Error::fault)?;
    Ok(file.into_inner())
}

fn encode(url: &str) -> Result<QRCode> {
    QRBuilder::new(url)
        .ecl(ECL::M)
        .build()
        .map_err(Error::fault)
}
