//! Words, numbers and dates, in the visitor's language.

use jiff::tz::TimeZone;

use super::Visit;
use crate::base::clock::Moment;
use crate::base::i18n::{Countable, Language, Message, message};

impl Visit {
    pub fn t(&self, key: &'static str) -> Message {
        message(key).in_language(self.language)
    }

    pub fn say(&self, message: &Message) -> Message {
        message.clone().in_language(self.language)
    }

    /// Those that the site offers.
    pub fn languages(&self) -> impl Iterator<Item = Language> {
        Language::all().filter(|language| self.site.choices.offers(language))
    }

    pub fn count(&self, count: impl Countable) -> String {
        self.language.count(count.to_count())
    }

    pub fn date(&self, moment: &Moment) -> String {
        self.language.date(*moment, &self.site.zone)
    }

    pub fn time_in(&self, moment: &Moment, zone: &TimeZone) -> String {
        self.language.time(*moment, zone)
    }

    pub fn time(&self, moment: &Moment) -> String {
        self.language.time(*moment, &self.site.zone)
    }
}
