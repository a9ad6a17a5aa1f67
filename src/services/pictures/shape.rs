//! The sizes in which a picture may be wanted.

use image::DynamicImage;
use image::imageops::FilterType;
use serde::{Deserialize, Serialize};

/// How many times its usual length a `Legible` picture may reach.
const MOST_STRETCH: f64 = 4.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Shape {
    /// Cropped to a square of this side.
    Square(u32),
    /// Whole, and scaled until its longer side is this.
    Whole(u32),
    /// As `Whole`, but never enlarged.
    AtMost(u32),
    /// As `AtMost`, but its shorter side keeps half of this, so that a long menu can still be read.
    Legible(u32),
    /// As `Whole`, and it keeps its transparency.
    Logo(u32),
    /// As `Square`, and it keeps its transparency.
    SquareLogo(u32),
}

impl Shape {
    pub(super) fn is_logo(self) -> bool {
        matches!(self, Self::Logo(_) | Self::SquareLogo(_))
    }

    /// What the lengths in a picture of this size are multiplied by.
    pub(super) fn scale(self, width: u32, height: u32) -> f64 {
        let to_shorter = |side: u32| f64::from(side) / f64::from(width.min(height));
        let to_longer = |side: u32| f64::from(side) / f64::from(width.max(height));
        match self {
            Self::Square(side) | Self::SquareLogo(side) => to_shorter(side),
            Self::Whole(side) | Self::Logo(side) => to_longer(side),
            Self::AtMost(side) => to_longer(side).min(1.0),
            Self::Legible(side) => {
                let usual = to_longer(side);
                to_shorter(side / 2)
                    .clamp(usual, usual * MOST_STRETCH)
                    .min(1.0)
            }
        }
    }

    pub(super) fn fit(self, picture: &DynamicImage) -> DynamicImage {
        let (width, height) = (picture.width(), picture.height());
        if let Self::Square(side) | Self::SquareLogo(side) = self {
            let kept = width.min(height);
            // In a portrait, the face is nearer the top.
            let square = picture.crop_imm((width - kept) / 2, (height - kept) / 4, kept, kept);
            return square.resize_exact(side, side, FilterType::Triangle);
        }
        let scale = self.scale(width, height);
        let scaled = |length: u32| ((f64::from(length) * scale).round() as u32).max(1);
        picture.resize_exact(scaled(width), scaled(height), FilterType::Triangle)
    }
}
