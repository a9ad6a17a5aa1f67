//! Dates and times, as each language writes them.

use std::sync::LazyLock;

use icu_calendar::{Date, Gregorian};
use icu_datetime::fieldsets::zone::ExemplarCity;
use icu_datetime::fieldsets::{YM, YMD, YMDT};
use icu_datetime::input::{self, DateTime, Time};
use icu_datetime::{FixedCalendarDateTimeFormatter, NoCalendarFormatter};
use icu_locale_core::Locale;
use jiff::tz::TimeZone;

use super::language::Language;
use super::message::message;
use crate::base::calendar::Month;
use crate::base::clock::Moment;

struct Formatters {
    month: FixedCalendarDateTimeFormatter<Gregorian, YM>,
    date: FixedCalendarDateTimeFormatter<Gregorian, YMD>,
    time: FixedCalendarDateTimeFormatter<Gregorian, YMDT>,
    city: NoCalendarFormatter<ExemplarCity>,
}

static FORMATTERS: LazyLock<Vec<Formatters>> =
    LazyLock::new(|| Language::all().map(formatters).collect());

fn formatters(language: Language) -> Formatters {
    let locale: Locale = language.locale().parse().expect("a valid locale");
    let (preferences, fields) = (locale.into(), YMD::medium());
    Formatters {
        month: FixedCalendarDateTimeFormatter::try_new(preferences, YM::medium())
            .expect("every locale has months"),
        date: FixedCalendarDateTimeFormatter::try_new(preferences, fields)
            .expect("every locale has dates"),
        time: FixedCalendarDateTimeFormatter::try_new(preferences, fields.with_time_hm())
            .expect("every locale has times"),
        city: NoCalendarFormatter::try_new(preferences, ExemplarCity)
            .expect("every locale has cities"),
    }
}

impl Language {
    pub fn month(self, month: Month) -> String {
        let first = on_the_clock(month.start(&TimeZone::UTC), &TimeZone::UTC);
        FORMATTERS[self.0].month.format(&first.date).to_string()
    }

    /// In UTC it says so: a site that has chosen no zone may be a day away from it.
    pub fn date(self, moment: Moment, zone: &TimeZone) -> String {
        let day = FORMATTERS[self.0]
            .date
            .format(&on_the_clock(moment, zone).date)
            .to_string();
        if zone.iana_name() == Some("UTC") {
            self.with_zone(&day, zone)
        } else {
            day
        }
    }

    /// A date and time, with the zone's name.
    pub fn time(self, moment: Moment, zone: &TimeZone) -> String {
        let when = FORMATTERS[self.0]
            .time
            .format(&on_the_clock(moment, zone))
            .to_string();
        self.with_zone(&when, zone)
    }

    fn with_zone(self, when: &str, zone: &TimeZone) -> String {
        let words = message("time-in-zone")
            .with("time", when)
            .with("zone", self.zone_name(zone));
        words.in_language(self).to_string()
    }

    /// "Hong Kong time". A zone that belongs to no city keeps its own name, such as "UTC".
    fn zone_name(self, zone: &TimeZone) -> String {
        let name = zone.iana_name().unwrap_or("UTC");
        let is_a_citys = name.contains('/') && !name.starts_with("Etc/");
        if !is_a_citys {
            return name.to_owned();
        }
        let known = input::TimeZone::from_iana_id(name);
        if known.is_unknown() {
            return name.to_owned();
        }
        let city = FORMATTERS[self.0].city.format(&known.without_offset());
        let words = message("city-time")
            .with("city", city)
            .with("id", known.as_str());
        words.in_language(self).to_string()
    }
}

fn on_the_clock(moment: Moment, zone: &TimeZone) -> DateTime<Gregorian> {
    let local = zone.to_datetime(moment.timestamp());
    let date = Date::try_new_gregorian(local.year().into(), local.month() as u8, local.day() as u8);
    let time = Time::try_new(local.hour() as u8, local.minute() as u8, 0, 0);
    DateTime {
        date: date.expect("jiff's dates are valid"),
        time: time.expect("jiff's times are valid"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_names_its_zone() {
        let noon = Moment::from("2031-05-01T12:00:00Z".parse::<jiff::Timestamp>().unwrap());
        let zone = TimeZone::get("Asia/Shanghai").unwrap();
        let (english, chinese) = (Language::ENGLISH, Language::of_tag("zh").unwrap());
        assert_eq!(
            english.time(noon, &zone),
            "1 May 2031, 20:00 (Shanghai time)"
        );
        assert_eq!(chinese.time(noon, &zone), "2031年5月1日 20:00（北京时间）");
        assert_eq!(english.date(noon, &zone), "1 May 2031");
        assert_eq!(english.date(noon, &TimeZone::UTC), "1 May 2031 (UTC)");
    }

    #[test]
    fn a_zone_is_named_for_its_city_in_each_language() {
        let zones = [
            "Asia/Hong_Kong",
            "America/New_York",
            "Asia/Calcutta",
            "Etc/GMT-8",
        ];
        let names = |tag| {
            zones.map(|name| {
                Language::of_tag(tag)
                    .unwrap()
                    .zone_name(&TimeZone::get(name).unwrap())
            })
        };
        assert_eq!(
            names("en"),
            [
                "Hong Kong time",
                "New York time",
                "Kolkata time",
                "Etc/GMT-8"
            ]
        );
        assert_eq!(
            names("zh-HK"),
            ["香港時間", "紐約時間", "加爾各答時間", "Etc/GMT-8"]
        );
    }

    #[test]
    fn the_ends_of_time_have_dates() {
        for end in [jiff::Timestamp::MIN, jiff::Timestamp::MAX] {
            assert!(
                Language::ENGLISH
                    .time(end.into(), &TimeZone::UTC)
                    .contains("(UTC)")
            );
        }
    }
}
