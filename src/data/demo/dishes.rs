//! The demo's pictures, which `scripts/draw-dishes` draws.

use std::io::Cursor;

use anyhow::Context;
use rust_embed::Embed;

use crate::base::error::{Error, Result};
use crate::base::secrets;
use crate::services::pictures::{Exposure, Loose, NewPicture};
use crate::store::Tx;

#[derive(Embed)]
#[folder = "src/data/demo/dishes"]
struct Dishes;

/// They are small, and have no metadata, so they are served as they are.
pub fn store(tx: &mut Tx, dish: &str, exposure: Exposure) -> Result<Loose> {
    let file =
        Dishes::get(&format!("{dish}.jpg")).with_context(|| format!("no picture of {dish}"))?;
    let reader = image::ImageReader::with_format(Cursor::new(&file.data), image::ImageFormat::Jpeg);
    let (width, height) = reader.into_dimensions().map_err(Error::fault)?;
    let picture = NewPicture {
        id: secrets::token(),
        bytes: file.data.into_owned(),
        exposure,
    };
    picture.store_in_sql(tx.sql, tx.now)?;
    Ok(Loose {
        id: picture.id,
        width,
        height,
    })
}
