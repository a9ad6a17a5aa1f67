//! What an organiser adds to a poster or a table card: a second language, and a line of their own.

use std::ops::Deref;

use serde::Deserialize;

use super::frame::Visit;
use crate::base::i18n::{Language, Message, message};

/// In characters. The form allows no more, and more would not fit the sheet.
pub const MAX_LINE: usize = 120;

/// As the page's query string has it, so that a bookmark keeps it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Extras {
    pub also: String,
    line: String,
}

impl Extras {
    pub fn line(&self) -> String {
        self.line.trim().chars().take(MAX_LINE).collect()
    }

    /// The page's own language, and then the second if one is chosen.
    pub fn voices<'a>(&self, f: &'a Visit) -> Vec<Voice<'a>> {
        let second = Language::of_tag(&self.also).filter(|second| *second != f.language);
        let languages = [f.language].into_iter().chain(second);
        languages.map(|language| Voice { f, language }).collect()
    }
}

/// Stands in for a template's `f`, in a part that is printed once in each language.
pub struct Voice<'a> {
    f: &'a Visit,
    pub language: Language,
}

impl Voice<'_> {
    pub fn t(&self, key: &'static str) -> Message {
        message(key).in_language(self.language)
    }
}

impl Deref for Voice<'_> {
    type Target = Visit;

    fn deref(&self) -> &Visit {
        self.f
    }
}
