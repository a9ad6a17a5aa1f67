//! QR codes, drawn into the page.

use qrcode::render::svg;
use qrcode::{EcLevel, QrCode};

use crate::base::error::{Error, Result};

/// SVG markup that holds nothing but squares, and so is safe to include as it is.
pub fn svg(url: &str) -> Result<String> {
    let code = QrCode::with_error_correction_level(url, EcLevel::M).map_err(Error::fault)?;
    let document = code.render::<svg::Color>().module_dimensions(1, 1).build();
    Ok(document[document.find("<svg").unwrap_or(0)..].to_owned())
}
