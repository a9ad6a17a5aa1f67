//! What a site has chosen about itself. Every page has it as `f.site`.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::assets;
use super::theme::Colour;
use crate::base::columns::enum_column;
use crate::base::config::Config;
use crate::base::i18n::Language;
use crate::base::revision::Revision;
use crate::base::secrets;

enum_column! {
    /// A page that the site's admins write.
    SitePage { Terms = 0, Privacy = 1, Contact = 2 }
}

impl SitePage {
    pub const ALL: [Self; 3] = [Self::Terms, Self::Privacy, Self::Contact];

    /// Its path, less the slash, and the catalogue key of its title.
    pub fn slug(self) -> &'static str {
        match self {
            Self::Terms => "terms",
            Self::Privacy => "privacy",
            Self::Contact => "contact",
        }
    }
}

/// How many guests may share one Wi-Fi, and so one address.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Room {
    #[default]
    Usual,
    Large,
    Vast,
}

impl Room {
    /// Each with its value in a form.
    pub const ALL: [(Self, &str); 3] = [
        (Self::Usual, "usual"),
        (Self::Large, "large"),
        (Self::Vast, "vast"),
    ];

    pub fn guests(self) -> u32 {
        match self {
            Self::Usual => 1000,
            Self::Large => 3000,
            Self::Vast => 10_000,
        }
    }
}

/// As it is stored, in JSON. An empty field leaves the server's own setting, or the usual look.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choices {
    pub name: String,
    pub headline: String,
    /// Six hex digits.
    pub accent: String,
    pub time_zone: String,
    /// The tag of the language for a browser that asks for none of the site's.
    pub language: String,
    /// The tags of those that it does not offer. So a language that a release adds is offered.
    pub hidden_languages: Vec<String>,
    pub logo: Option<String>,
    pub hero: Option<String>,
    pub members_only: bool,
    pub allows_indexing: bool,
    pub room: Room,
    /// Of admins and managers.
    pub needs_two_step: bool,
    /// It has had a stamp card or a thank-you. Until then, no page links to the wallet.
    pub has_wallets: bool,
    /// The id of each page's present version, by language tag.
    pub pages: BTreeMap<SitePage, BTreeMap<String, i64>>,
}

impl Choices {
    pub fn zone_or(&self, servers: &TimeZone) -> TimeZone {
        TimeZone::get(&self.time_zone).unwrap_or_else(|_| servers.clone())
    }

    pub fn look_revision(&self) -> Revision {
        let words = [
            &self.name,
            &self.headline,
            &self.accent,
            &self.time_zone,
            &self.language,
        ];
        Revision::of("look", (words, &self.logo, &self.hero))
    }

    pub fn languages_revision(&self) -> Revision {
        Revision::of("languages", (&self.hidden_languages, &self.language))
    }

    pub fn access_revision(&self) -> Revision {
        Revision::of(
            "access",
            (self.members_only, self.allows_indexing, self.room),
        )
    }

    pub fn usual_language(&self) -> Language {
        Language::of_tag(&self.language).unwrap_or_default()
    }

    /// Its usual language is always offered.
    pub fn offers(&self, language: &Language) -> bool {
        let is_hidden = self
            .hidden_languages
            .iter()
            .any(|tag| tag == language.tag());
        !is_hidden || *language == self.usual_language()
    }

    /// The first of the wanted that it offers, if only in another script, or else its usual one.
    pub fn language_for(&self, wanted: impl IntoIterator<Item = Language>) -> Language {
        let mut candidates = wanted.into_iter().flat_map(Language::with_relatives);
        candidates
            .find(|language| self.offers(language))
            .unwrap_or_else(|| self.usual_language())
    }

    /// In the reader's language, or else in the nearest that it is written in.
    pub fn version_of(&self, page: SitePage, language: Language) -> Option<i64> {
        let versions = self.pages.get(&page)?;
        language
            .nearest_first()
            .find_map(|near| versions.get(near.tag()))
            .copied()
    }
}

#[derive(Clone)]
pub struct Site {
    pub name: String,
    pub zone: TimeZone,
    pub sign_ups_are_open: bool,
    /// Until it has, no page of a diner's links to them.
    pub has_places: bool,
    pub choices: Choices,
}

impl Site {
    /// With nothing that only SQL could tell: no sign-ups, and no places.
    pub fn new(config: &Config, choices: Choices) -> Self {
        let name = if choices.name.is_empty() {
            &config.site_name
        } else {
            &choices.name
        };
        let zone = choices.zone_or(&config.site_time_zone);
        Self {
            name: name.clone(),
            zone,
            sign_ups_are_open: false,
            has_places: false,
            choices,
        }
    }

    /// `None` while the site is on UTC, which is what it has if nobody chose.
    pub fn chosen_zone(&self) -> Option<TimeZone> {
        Some(self.zone.clone()).filter(|zone| zone.iana_name() != Some("UTC"))
    }

    /// The path of a square PNG, which changes when the picture does.
    pub fn app_icon(&self) -> String {
        match &self.choices.logo {
            Some(logo) => format!(
                "/app-icon/{}.png",
                &secrets::sha([logo.as_str(), &self.choices.accent].concat())[..12]
            ),
            None => assets::path("app-icon.png").to_owned(),
        }
    }

    pub fn accent(&self) -> Colour {
        Colour::parse(&self.choices.accent).unwrap_or(Colour::USUAL_ACCENT)
    }

    pub fn pages(&self) -> Vec<SitePage> {
        SitePage::ALL
            .into_iter()
            .filter(|page| {
                self.choices
                    .version_of(*page, Language::default())
                    .is_some()
            })
            .collect()
    }

    /// The pages that a diner accepts by signing up or entering a lottery.
    pub fn agreements(&self) -> Vec<SitePage> {
        self.pages()
            .into_iter()
            .filter(|page| *page != SitePage::Contact)
            .collect()
    }
}
