//! A message of the catalogues, with its arguments.

use std::borrow::Cow;
use std::fmt;

use fluent_bundle::{FluentArgs, FluentValue};

use super::language::Language;
use super::translated::Translated;
use crate::base::direction;

/// A catalogue message with its arguments. It displays in English until given a language.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    key: Cow<'static, str>,
    language: Language,
    arguments: Vec<(&'static str, Argument)>,
}

#[derive(Clone, Debug, PartialEq)]
enum Argument {
    Text(String),
    Translated(Translated),
    Count(u64),
    Number(u64),
}

pub const fn message(key: &'static str) -> Message {
    Message {
        key: Cow::Borrowed(key),
        language: Language::ENGLISH,
        arguments: Vec::new(),
    }
}

impl Message {
    /// For a key that was stored.
    pub fn named(key: String) -> Self {
        Self {
            key: key.into(),
            ..message("")
        }
    }

    /// The opposite of [`Self::in_every_language`].
    pub fn translated(texts: Translated) -> Self {
        message("translated").with_translated("text", texts)
    }

    pub fn in_every_language(&self) -> Translated {
        Translated::from_fn(|language| self.clone().in_language(language).to_string())
    }

    /// For an argument that is a message itself.
    pub fn with_message(self, name: &'static str, other: &Self) -> Self {
        self.with_translated(name, other.in_every_language())
    }

    fn with_translated(mut self, name: &'static str, texts: Translated) -> Self {
        self.arguments.push((name, Argument::Translated(texts)));
        self
    }

    pub fn with(mut self, name: &'static str, text: impl fmt::Display) -> Self {
        self.arguments
            .push((name, Argument::Text(direction::isolated(text.to_string()))));
        self
    }

    /// Sets `$n`, which chooses the plural form and prints in full.
    pub fn number(mut self, number: impl Countable) -> Self {
        self.arguments
            .push(("n", Argument::Number(number.to_count())));
        self
    }

    /// Sets `$n` as [`Self::number`] does, and `$count` to its short form, such as "199K".
    pub fn count(mut self, count: impl Countable) -> Self {
        self.arguments
            .push(("count", Argument::Count(count.to_count())));
        self.number(count)
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn in_language(self, language: Language) -> Self {
        Self { language, ..self }
    }
}

impl Language {
    /// As its own speakers call it.
    pub fn name(self) -> Message {
        message("language-name").in_language(self)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let catalogue = self.language.catalogue();
        let Some(pattern) = catalogue
            .get_message(&self.key)
            .and_then(|message| message.value())
        else {
            debug_assert!(false, "no message {}", self.key);
            return f.write_str(&self.key);
        };
        let values = self
            .arguments
            .iter()
            .map(|(name, argument)| match argument {
                Argument::Text(text) => (*name, FluentValue::from(text.as_str())),
                Argument::Translated(texts) => (*name, texts.get(self.language).into()),
                Argument::Count(count) => (*name, self.language.count(*count).into()),
                Argument::Number(number) => (*name, (*number).into()),
            });
        let mut errors = Vec::new();
        catalogue.write_pattern(
            f,
            pattern,
            Some(&FluentArgs::from_iter(values)),
            &mut errors,
        )?;
        debug_assert!(errors.is_empty(), "{}: {errors:?}", self.key);
        Ok(())
    }
}

impl std::error::Error for Message {}

/// An integer, or a reference to one: templates pass either.
pub trait Countable: Copy {
    fn to_count(self) -> u64;
}

macro_rules! countable {
    ($($integer:ty),+) => {$(
        impl Countable for $integer {
            fn to_count(self) -> u64 {
                u64::try_from(self as i128).unwrap_or(0)
            }
        }
    )+};
}
countable!(i16, i32, i64, u32, u64, usize);

impl<T: Countable> Countable for &T {
    fn to_count(self) -> u64 {
        (*self).to_count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plurals_follow_the_language() {
        let fans = |n: u64, language| {
            message("count-fans")
                .count(n)
                .in_language(language)
                .to_string()
        };
        let chinese = Language::of_tag("zh").unwrap();
        assert_eq!(
            [
                fans(1, Language::ENGLISH),
                fans(2, Language::ENGLISH),
                fans(1, chinese)
            ],
            ["fan", "fans", "粉丝"]
        );
    }
}
