//! The two catalogues in `locales/`, and numbers and dates in each language.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use jiff::tz::TimeZone;
use rust_embed::Embed;
use serde::{Deserialize, Serialize};

use super::clock::Moment;
use super::direction;

#[derive(Embed)]
#[folder = "locales"]
struct Locales;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans")]
    Chinese,
}

impl Language {
    /// The catalogue for a language tag such as `zh-CN`, if there is one.
    pub fn of_tag(tag: &str) -> Option<Self> {
        match tag.split('-').next()?.to_ascii_lowercase().as_str() {
            "en" => Some(Self::English),
            "zh" => Some(Self::Chinese),
            _ => None,
        }
    }

    pub fn tag(self) -> &'static str {
        match self {
            Self::English => "en",
            Self::Chinese => "zh-Hans",
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::English => Self::Chinese,
            Self::Chinese => Self::English,
        }
    }

    /// "9,999", then "199K" or "19.9万". It rounds down, so that a count never claims too much.
    pub fn count(self, count: u64) -> String {
        let (unit, suffix) = match (self, count) {
            (_, ..1_000) | (Self::Chinese, ..10_000) => return count.to_string(),
            (Self::English, ..10_000) => return format!("{},{:03}", count / 1_000, count % 1_000),
            (Self::English, ..1_000_000) => (1_000, "K"),
            (Self::English, ..1_000_000_000) => (1_000_000, "M"),
            (Self::English, _) => (1_000_000_000, "B"),
            (Self::Chinese, ..100_000_000) => (10_000, "万"),
            (Self::Chinese, _) => (100_000_000, "亿"),
        };
        match (count / unit, count % unit * 10 / unit) {
            (whole, 0) | (whole @ 100.., _) => format!("{whole}{suffix}"),
            (whole, tenth) => format!("{whole}.{tenth}{suffix}"),
        }
    }

    /// In UTC it says so: a site that has chosen no zone may be a day away from it.
    pub fn date(self, moment: Moment, zone: &TimeZone) -> String {
        let day = self.day(moment, zone);
        if zone.iana_name() == Some("UTC") {
            self.with_zone(&day, zone)
        } else {
            day
        }
    }

    /// A date and time, with the zone's name.
    pub fn time(self, moment: Moment, zone: &TimeZone) -> String {
        let clock = zone.to_datetime(moment.timestamp()).strftime("%H:%M");
        let separator = if self == Self::English { ", " } else { " " };
        self.with_zone(
            &format!("{}{separator}{clock}", self.day(moment, zone)),
            zone,
        )
    }

    fn day(self, moment: Moment, zone: &TimeZone) -> String {
        let pattern = match self {
            Self::English => "%-d %b %Y",
            Self::Chinese => "%Y年%-m月%-d日",
        };
        zone.to_datetime(moment.timestamp())
            .strftime(pattern)
            .to_string()
    }

    fn with_zone(self, when: &str, zone: &TimeZone) -> String {
        let name = zone.iana_name().unwrap_or("UTC");
        match self {
            Self::English => format!("{when} ({name})"),
            Self::Chinese => format!("{when}（{}）", chinese_zone_name(name)),
        }
    }

    fn catalogue(self) -> &'static FluentBundle<FluentResource> {
        static CATALOGUES: LazyLock<[FluentBundle<FluentResource>; 2]> =
            LazyLock::new(|| [Language::English, Language::Chinese].map(Language::load));
        &CATALOGUES[self as usize]
    }

    fn load(self) -> FluentBundle<FluentResource> {
        let mut bundle =
            FluentBundle::new_concurrent(vec![self.tag().parse().expect("a valid language tag")]);
        // Its invisible marks would end up in every mail subject. `Message::with` adds them where they matter.
        bundle.set_use_isolating(false);
        let files = Locales::iter().filter(|path| path.starts_with(self.tag()));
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

fn chinese_zone_name(iana_name: &str) -> &str {
    match iana_name {
        "Asia/Shanghai" | "Asia/Chongqing" | "Asia/Harbin" | "PRC" => "北京时间",
        "Asia/Hong_Kong" => "香港时间",
        "Asia/Macau" => "澳门时间",
        "Asia/Taipei" => "台北时间",
        "Asia/Singapore" => "新加坡时间",
        "Asia/Kuala_Lumpur" => "吉隆坡时间",
        "Asia/Tokyo" => "东京时间",
        "Asia/Seoul" => "首尔时间",
        "Australia/Sydney" => "悉尼时间",
        "Europe/London" => "伦敦时间",
        "Europe/Paris" => "巴黎时间",
        "America/New_York" => "纽约时间",
        "America/Toronto" => "多伦多时间",
        "America/Los_Angeles" => "洛杉矶时间",
        "America/Vancouver" => "温哥华时间",
        other => other,
    }
}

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
    Count(u64),
    Number(u64),
}

pub const fn message(key: &'static str) -> Message {
    Message {
        key: Cow::Borrowed(key),
        language: Language::English,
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

    /// The opposite of [`Self::both_languages`].
    pub fn translated([english, chinese]: [String; 2]) -> Self {
        message("translated")
            .with("english", english)
            .with("chinese", chinese)
    }

    pub fn both_languages(&self) -> [String; 2] {
        [Language::English, Language::Chinese]
            .map(|language| self.clone().in_language(language).to_string())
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
    use super::Language::*;
    use super::*;

    #[test]
    fn large_numbers_are_short_and_never_rounded_up() {
        let counts = [999, 1_005, 19_999, 199_000, 999_999, 1_250_000, 230_000_000];
        assert_eq!(
            counts.map(|n| English.count(n)),
            ["999", "1,005", "19.9K", "199K", "999K", "1.2M", "230M"]
        );
        assert_eq!(
            counts.map(|n| Chinese.count(n)),
            ["999", "1005", "1.9万", "19.9万", "99.9万", "125万", "2.3亿"]
        );
    }

    #[test]
    fn plurals_follow_the_language() {
        let fans = |n: u64, language| {
            message("count-fans")
                .count(n)
                .in_language(language)
                .to_string()
        };
        assert_eq!(
            [fans(1, English), fans(2, English), fans(1, Chinese)],
            ["fan", "fans", "粉丝"]
        );
    }

    #[test]
    fn a_time_names_its_zone() {
        let noon = Moment::from("2031-05-01T12:00:00Z".parse::<jiff::Timestamp>().unwrap());
        let zone = TimeZone::get("Asia/Shanghai").unwrap();
        assert_eq!(
            English.time(noon, &zone),
            "1 May 2031, 20:00 (Asia/Shanghai)"
        );
        assert_eq!(Chinese.time(noon, &zone), "2031年5月1日 20:00（北京时间）");
        assert_eq!(English.date(noon, &zone), "1 May 2031");
        assert_eq!(English.date(noon, &TimeZone::UTC), "1 May 2031 (UTC)");
    }
}
