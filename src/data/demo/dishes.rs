//! The demo's pictures, which `scripts/draw-dishes` draws.

use std::io::Cursor;

use anyhow::Context;
use rust_embed::Embed;

use crate::base::error::{Error, Result};
use crate::services::pictures::{Jpeg, Rendition};

#[derive(Embed)]
#[folder = "src/data/demo/dishes"]
struct Dishes;

/// They are small, and have no metadata, so they are served as they are.
pub fn picture(dish: &str) -> Result<Rendition> {
    let file =
        Dishes::get(&format!("{dish}.jpg")).with_context(|| format!("no picture of {dish}"))?;
    let reader = image::ImageReader::with_format(Cursor::new(&file.data), image::ImageFormat::Jpeg);
    let (width, height) = reader.into_dimensions().map_err(Error::fault)?;
    Ok(Rendition {
        jpeg: Jpeg(file.data.into_owned()),
        width,
        height,
    })
}
