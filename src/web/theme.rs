//! The stylesheet of a site's own accent colour. It is a file, so the content policy needs no inline style.

use actix_web::web::Path;
use actix_web::{HttpResponse, get};

use super::headers::KEEP_FOR_EVER;

/// WCAG's least contrast for text, with a little to spare.
const CONTRAST: f64 = 4.6;
/// Of the backgrounds in `0-tokens.css` that accent text stands on, the nearest to it in each theme.
const LIGHT_BACKGROUND: Colour = Colour([0xf2, 0xe9, 0xda]);
const DARK_BACKGROUND: Colour = Colour([0x4a, 0x39, 0x10]);

#[derive(Clone, Copy)]
pub struct Colour(pub [u8; 3]);

impl Colour {
    /// As `0-tokens.css` has it.
    pub const USUAL_ACCENT: Self = Self([0xa8, 0x3a, 0x1c]);

    /// Six hex digits, with or without a `#`.
    pub fn parse(text: &str) -> Option<Self> {
        hex::decode(text.strip_prefix('#').unwrap_or(text))
            .ok()?
            .try_into()
            .ok()
            .map(Self)
    }

    pub fn hex(self) -> String {
        hex::encode(self.0)
    }

    /// For the light theme, and for the dark.
    pub fn legible(self) -> [Self; 2] {
        [LIGHT_BACKGROUND, DARK_BACKGROUND].map(|background| self.legible_on(background))
    }

    /// Darkens or lightens it no more than it takes to be read on `background`.
    fn legible_on(self, background: Self) -> Self {
        let extreme = if background.luminance() > 0.5 { 0 } else { 255 };
        let mixed = |percent: u32| {
            Self(self.0.map(|channel| {
                ((u32::from(channel) * (100 - percent) + extreme * percent) / 100) as u8
            }))
        };
        (0..100)
            .map(mixed)
            .find(|colour| colour.contrast(background) >= CONTRAST)
            .unwrap_or(mixed(100))
    }

    fn contrast(self, other: Self) -> f64 {
        let (one, other) = (self.luminance() + 0.05, other.luminance() + 0.05);
        one.max(other) / one.min(other)
    }

    fn luminance(self) -> f64 {
        let [red, green, blue] = self.0.map(|channel| match f64::from(channel) / 255.0 {
            dim @ ..=0.04045 => dim / 12.92,
            bright => ((bright + 0.055) / 1.055).powf(2.4),
        });
        0.2126 * red + 0.7152 * green + 0.0722 * blue
    }
}

#[get("/theme/{accent}.css")]
pub async fn serve(accent: Path<String>) -> HttpResponse {
    let Some(accent) = Colour::parse(&accent) else {
        return HttpResponse::NotFound().finish();
    };
    let [light, dark] = accent.legible().map(Colour::hex);
    let sheet = format!(
        ":root {{ --accent: #{light}; }}\n\
         @media screen and (prefers-color-scheme: dark) {{ :root {{ --accent: #{dark}; }} }}\n"
    );
    HttpResponse::Ok()
        .content_type("text/css; charset=utf-8")
        .insert_header(KEEP_FOR_EVER)
        .body(sheet)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_accent_is_legible_in_both_themes_and_a_legible_one_is_left_alone() {
        for accent in ["ffff00", "000000", "ffffff", "0000ff", "00c853"]
            .map(|text| Colour::parse(text).unwrap())
        {
            for background in [LIGHT_BACKGROUND, DARK_BACKGROUND] {
                assert!(accent.legible_on(background).contrast(background) >= 4.5);
            }
        }
        assert_eq!(
            Colour::parse("#1B4D8C")
                .unwrap()
                .legible_on(LIGHT_BACKGROUND)
                .hex(),
            "1b4d8c"
        );
        assert_eq!(Colour([0; 3]).contrast(Colour([255; 3])).round(), 21.0);
    }
}
