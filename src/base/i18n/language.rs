//! The languages that the site speaks. Each is a folder in `locales/`, named for its tag.

use std::sync::LazyLock;

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;
use rust_embed::Embed;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// How many it stands for, and its suffix.
type Unit = (u64, String);

/// A folder's `language.json`.
#[derive(Deserialize)]
struct Description {
    #[serde(skip)]
    tag: String,
    /// The CLDR locale of its dates and numbers.
    locale: String,
    /// The other tags by which a browser asks for it.
    also_for: Vec<String>,
    /// For large counts, the smallest first.
    units: Vec<Unit>,
}

#[derive(Embed)]
#[folder = "locales"]
struct Locales;

/// English comes first, and the rest in the order of their tags.
static LANGUAGES: LazyLock<Vec<Description>> = LazyLock::new(|| {
    let describe = |path: &str| {
        let tag = path.strip_suffix("/language.json")?.to_owned();
        let described = serde_json::from_slice(&Locales::get(path)?.data);
        Some(Description {
            tag,
            ..described.expect("language.json parses")
        })
    };
    let mut all: Vec<_> = Locales::iter().filter_map(|path| describe(&path)).collect();
    all.sort_by_key(|language| (language.tag != "en", language.tag.clone()));
    all
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language(pub(super) usize);

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// The one that answers to the tag, or else to the longest start of it (RFC 4647): `zh-CN` gives what `zh` does.
    pub fn of_tag(mut tag: &str) -> Option<Self> {
        loop {
            if let Some(found) = Self::all().find(|language| language.answers_to(tag)) {
                return Some(found);
            }
            (tag, _) = tag.rsplit_once('-')?;
        }
    }

    fn answers_to(self, tag: &str) -> bool {
        let Description {
            tag: own, also_for, ..
        } = &LANGUAGES[self.0];
        [own]
            .into_iter()
            .chain(also_for)
            .any(|known| known.eq_ignore_ascii_case(tag))
    }

    /// Itself, and then the same language in other scripts or regions.
    pub fn with_relatives(self) -> impl Iterator<Item = Self> {
        let primary = |language: Self| language.tag().split('-').next();
        let relatives =
            Self::all().filter(move |other| *other != self && primary(*other) == primary(self));
        [self].into_iter().chain(relatives)
    }

    /// The order in which to look for a text that is not written in every language.
    pub fn nearest_first(self) -> impl Iterator<Item = Self> {
        self.with_relatives().chain(Self::all())
    }

    pub fn tag(self) -> &'static str {
        &LANGUAGES[self.0].tag
    }

    pub(super) fn locale(self) -> &'static str {
        &LANGUAGES[self.0].locale
    }

    /// The smallest first.
    pub(super) fn units(self) -> &'static [Unit] {
        &LANGUAGES[self.0].units
    }

    pub(super) fn catalogue(self) -> &'static FluentBundle<FluentResource> {
        static CATALOGUES: LazyLock<Vec<FluentBundle<FluentResource>>> =
            LazyLock::new(|| Language::all().map(Language::load).collect());
        &CATALOGUES[self.0]
    }

    fn load(self) -> FluentBundle<FluentResource> {
        let mut bundle =
            FluentBundle::new_concurrent(vec![self.tag().parse().expect("a valid language tag")]);
        // Its invisible marks would end up in every mail subject. `Message::with` adds them where they matter.
        bundle.set_use_isolating(false);
        let folder = format!("{}/", self.tag());
        let files =
            Locales::iter().filter(|path| path.starts_with(&folder) && path.ends_with(".ftl"));
        for file in files.filter_map(|path| Locales::get(&path)) {
            let text = String::from_utf8_lossy(&file.data).into_owned();
            let resource = FluentResource::try_new(text).expect("the catalogue parses");
            bundle
                .add_resource(resource)
                .expect("no message is defined twice");
        }
        bundle
    }
}

impl Serialize for Language {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.tag())
    }
}

impl<'de> Deserialize<'de> for Language {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let tag = String::deserialize(deserializer)?;
        Self::of_tag(&tag).ok_or_else(|| de::Error::custom(format!("there is no language {tag}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_counts_for_more_than_a_region() {
        for (asked, tag) in [
            ("zh-HK zh-mo zh-TW zh-Hant zh-Hant-CN yue-HK", "zh-Hant"),
            ("zh zh-CN zh-SG zh-Hans-HK", "zh-Hans"),
            ("en EN-hk", "en"),
        ] {
            for asked in asked.split(' ') {
                assert_eq!(
                    Language::of_tag(asked).map(Language::tag),
                    Some(tag),
                    "{asked}"
                );
            }
        }
        assert_eq!(["", "-", "tlh", "zhx"].map(Language::of_tag), [None; 4]);
    }
}
