//! What a picture's file is called, in the storage and in its URL.
//!
//! A JPEG's id is a bare token. A PNG's ends with `.png`, so a page can link to either without looking it up.

use serde::{Deserialize, Serialize};

const JPEG_ENDING: &str = ".jpg";
const PNG_ENDING: &str = ".png";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Format {
    Jpeg,
    Png,
}

impl Format {
    pub fn of(id: &str) -> Self {
        if id.ends_with(PNG_ENDING) {
            Self::Png
        } else {
            Self::Jpeg
        }
    }

    pub fn new_id(self) -> String {
        let token = super::secrets::token();
        match self {
            Self::Jpeg => token,
            Self::Png => token + PNG_ENDING,
        }
    }

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
        }
    }
}

pub fn name(id: &str) -> String {
    match Format::of(id) {
        Format::Jpeg => format!("{id}{JPEG_ENDING}"),
        Format::Png => id.to_owned(),
    }
}

/// The reverse of [`name`].
pub fn id_of(file_name: &str) -> Option<&str> {
    let id = file_name.strip_suffix(JPEG_ENDING).unwrap_or(file_name);
    (name(id) == file_name).then_some(id)
}
