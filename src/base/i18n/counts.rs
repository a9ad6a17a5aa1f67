//! Counts, shortened. ICU4X's own short form is not yet stable, and rounds up.

use std::sync::LazyLock;

use icu_decimal::DecimalFormatter;
use icu_decimal::input::Decimal;
use icu_decimal::options::GroupingStrategy;
use icu_locale_core::Locale;

use super::language::Language;

const SHORTENED_FROM: u64 = 10_000;

static FORMATTERS: LazyLock<Vec<DecimalFormatter>> =
    LazyLock::new(|| Language::all().map(formatter).collect());

fn formatter(language: Language) -> DecimalFormatter {
    let locale: Locale = language.locale().parse().expect("a valid locale");
    let counts_in_thousands = matches!(language.units(), [(1_000, _), ..]);
    let grouping = if counts_in_thousands {
        GroupingStrategy::Auto
    } else {
        GroupingStrategy::Never
    };
    DecimalFormatter::try_new(locale.into(), grouping.into()).expect("every locale has numbers")
}

impl Language {
    /// "9,999", then "199K" or "19.9万". It rounds down, so that a count never claims too much.
    pub fn count(self, count: u64) -> String {
        let formatter = &FORMATTERS[self.0];
        let unit = self
            .units()
            .iter()
            .rfind(|(unit, _)| count >= SHORTENED_FROM.max(*unit));
        let Some((unit, suffix)) = unit else {
            return formatter.format(&count.into()).to_string();
        };
        let tenths = count / (unit / 10);
        let shown = if tenths < 1000 && !tenths.is_multiple_of(10) {
            let mut with_tenth = Decimal::from(tenths);
            with_tenth.multiply_pow10(-1);
            with_tenth
        } else {
            Decimal::from(count / unit)
        };
        format!("{}{suffix}", formatter.format(&shown))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_numbers_are_short_and_never_rounded_up() {
        let counts = [999, 1_005, 19_999, 199_000, 999_999, 1_250_000, 230_000_000];
        let in_language = |tag| counts.map(|n| Language::of_tag(tag).unwrap().count(n));
        assert_eq!(
            in_language("en"),
            ["999", "1,005", "19.9K", "199K", "999K", "1.2M", "230M"]
        );
        assert_eq!(
            in_language("zh"),
            ["999", "1005", "1.9万", "19.9万", "99.9万", "125万", "2.3亿"]
        );
    }
}
