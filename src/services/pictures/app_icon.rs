//! The site's logo on a square, for a phone's home screen.

use std::io::Cursor;

use image::imageops::{self, FilterType};
use image::{ImageFormat, Pixel, Rgba, RgbaImage};

use crate::web::theme::Colour;

const SIDE: u32 = 512;
/// A phone may cut the icon to a circle of four fifths of its side.
const DIAGONAL: f64 = 400.0;

/// Gives a PNG. `logo` is one that this site encoded, so it is safe to decode here.
pub fn draw(logo: &[u8], accent: Colour) -> image::ImageResult<Vec<u8>> {
    let logo = image::load_from_memory(logo)?.into_rgba8();
    let scale = DIAGONAL / f64::from(logo.width()).hypot(logo.height().into());
    let [width, height] =
        [logo.width(), logo.height()].map(|side| (f64::from(side) * scale).ceil() as u32);
    let mut icon = RgbaImage::from_pixel(SIDE, SIDE, background(&logo, accent));
    let [left, top] = [width, height].map(|side| i64::from((SIDE - side) / 2));
    imageops::overlay(
        &mut icon,
        &imageops::resize(&logo, width, height, FilterType::CatmullRom),
        left,
        top,
    );
    let mut png = Cursor::new(Vec::new());
    icon.write_to(&mut png, ImageFormat::Png)?;
    Ok(png.into_inner())
}

/// The logo's own, if it has one. A clear logo stands on white, unless it is nearly white itself.
fn background(logo: &RgbaImage, accent: Colour) -> Rgba<u8> {
    let corner = logo[(0, 0)];
    let mut drawn = logo.pixels().filter(|pixel| pixel[3] > 127);
    let [Colour([red, green, blue]), _] = accent.legible();
    if corner[3] == u8::MAX {
        corner
    } else if drawn.all(|pixel| pixel.to_luma()[0] > 200) {
        Rgba([red, green, blue, u8::MAX])
    } else {
        Rgba([u8::MAX; 4])
    }
}
