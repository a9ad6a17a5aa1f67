//! The languages that the site speaks. Each is a folder in `locales/`, and a line in [`LANGUAGES`].

use std::sync::LazyLock;

use fluent_bundle::FluentResource;
use fluent_bundle::concurrent::FluentBundle;
use rust_embed::Embed;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// How many it stands for, and its suffix.
type Unit = (u64, &'static str);

/// Each one's tag, which names its folder; the CLDR locale of its dates and numbers; and its units for large counts.
/// English comes first, and a new one goes last.
const LANGUAGES: &[(&str, &str, &[Unit])] = &[
    (
        "en",
        "en-GB",
        &[(1_000, "K"), (1_000_000, "M"), (1_000_000_000, "B")],
    ),
    ("zh-Hans", "zh-Hans", &[(10_000, "万"), (100_000_000, "亿")]),
];

#[derive(Embed)]
#[folder = "locales"]
struct Locales;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language(pub(super) usize);

impl Language {
    pub const ENGLISH: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> {
        (0..LANGUAGES.len()).map(Self)
    }

    /// The one with this tag, or else the first of the same language: `zh-CN` gives `zh-Hans`.
    pub fn of_tag(tag: &str) -> Option<Self> {
        fn primary(tag: &str) -> &str {
            tag.split_once('-').map_or(tag, |(primary, _)| primary)
        }
        let exact = Self::all().find(|language| language.tag().eq_ignore_ascii_case(tag));
        exact.or_else(|| {
            Self::all().find(|language| primary(language.tag()).eq_ignore_ascii_case(primary(tag)))
        })
    }

    pub fn tag(self) -> &'static str {
        LANGUAGES[self.0].0
    }

    pub(super) fn locale(self) -> &'static str {
        LANGUAGES[self.0].1
    }

    /// The smallest first.
    pub(super) fn units(self) -> &'static [Unit] {
        LANGUAGES[self.0].2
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
        let files = Locales::iter().filter(|path| path.starts_with(&folder));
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
