//! One text in each language, for words that are stored or sent before their reader is known.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::language::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct Translated(BTreeMap<Language, String>);

impl Translated {
    pub(super) fn from_fn(text: impl Fn(Language) -> String) -> Self {
        Self(
            Language::all()
                .map(|language| (language, text(language)))
                .collect(),
        )
    }

    /// A language that was added since the text was stored gets the nearest one's.
    pub(super) fn get(&self, language: Language) -> &str {
        let text = language.nearest_first().find_map(|near| self.0.get(&near));
        text.map_or("", String::as_str)
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Stored {
    ByTag(BTreeMap<Language, String>),
    /// Format 2 has English, and then Simplified Chinese.
    InOrder(Vec<String>),
}

impl From<Stored> for Translated {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::ByTag(texts) => Self(texts),
            Stored::InOrder(texts) => {
                let languages = ["en", "zh-Hans"].into_iter().filter_map(Language::of_tag);
                Self(languages.zip(texts).collect())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_released_pair_reads_as_english_and_chinese() {
        let read = |json: &str| serde_json::from_str::<Translated>(json).unwrap();
        let pair = read(r#"["No", "不"]"#);
        assert_eq!(pair, read(r#"{"en": "No", "zh-Hans": "不"}"#));
        assert_eq!(pair, read(&serde_json::to_string(&pair).unwrap()));
    }
}
