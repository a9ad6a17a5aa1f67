//! The columns that go into a member's private record. A cell that can't be read is a remark, and never a bad row.

use std::collections::HashMap;

use super::cells::{self, quoted};
use super::table::Record;
use crate::base::clock::Moment;
use crate::base::i18n::{Language, Message, message};
use crate::base::ids::DinerId;
use crate::base::{sheets, spreadsheet, text};
use crate::features::accounts::consent::{Consent, ConsentSource};
use crate::features::accounts::member_record::{MAX_LENGTH, MemberRecord};
use crate::features::accounts::summary::DinerSummary;
use crate::features::visits::cards::card::Card;
use crate::features::visits::cards::paper::{Listed, MOST_AT_ONCE};

/// As [`sheets::keyword`] spells them. A plain yes or no is read too.
const AGREEMENTS: &str = "subscribed optin optedin agreed accepted 同意 已同意 接受 订阅 已订阅";
const REFUSALS: &str = "unsubscribed notsubscribed neversubscribed optout optedout declined refused cleaned 不同意 拒绝 退订 已退订 未订阅 取消订阅";
/// Besides each language's tag and its own name.
const LANGUAGE_NAMES: [(&str, &str); 3] = [
    ("en", "eng 英文 英语"),
    (
        "zh-Hans",
        "simplifiedchinese chinesesimplified mandarin cn sc 简体 普通话",
    ),
    (
        "zh-Hant",
        "traditionalchinese chinesetraditional cantonese tc 繁体 正体中文 粤语 广东话",
    ),
];
/// These name no script.
const NAMES_OF_CHINESE: &str = "zh chinese chi 中文 汉语 华语";

/// The site's places, by handle and by name.
#[derive(Default)]
pub struct PlaceNames(HashMap<String, Option<DinerId>>);

impl PlaceNames {
    /// A name that two places share names neither.
    pub fn new(places: &[DinerSummary]) -> Self {
        let mut names = HashMap::new();
        for place in places {
            names
                .entry(sheets::keyword(&place.name))
                .and_modify(|id| *id = None)
                .or_insert(Some(place.id));
        }
        names.extend(
            places
                .iter()
                .map(|place| (sheets::keyword(&place.handle), Some(place.id))),
        );
        Self(names)
    }

    fn find(&self, cell: &str) -> Option<DinerId> {
        *self.0.get(&sheets::keyword(cell))?
    }
}

#[derive(Default)]
pub struct PrivateColumns {
    pub record: MemberRecord,
    pub consent: Option<Consent>,
    pub stamps: Option<Listed>,
    pub remarks: Vec<Message>,
}

impl PrivateColumns {
    pub fn parse(
        row: &Record,
        places: &PlaceNames,
        cards: &[Card],
        usual: Language,
        now: Moment,
    ) -> Self {
        let mut columns = Self::default();
        columns.record = MemberRecord {
            number: columns.read(row, "member_number", number),
            phone: columns.read(row, "phone", number),
            home_place_id: columns.read(row, "home_place", |cell| places.find(cell)),
            language: columns
                .read(row, "language", |cell| language(cell, usual))
                .map(|language| language.tag().to_owned()),
        };
        let agrees = columns.read(row, "offers", agreement);
        let refuses = columns.read(row, "refuses_offers", refusal);
        // Not having opted out is no agreement.
        let (field, agrees) = if refuses == Some(true) {
            ("refuses_offers", Some(false))
        } else {
            ("offers", agrees)
        };
        columns.consent = agrees.map(|agrees| Consent {
            agrees,
            words: format!("{:.100}: {:.40}", row.header_of(field), row.text(field)),
            source: ConsentSource::Import,
            decided_at: now,
        });
        columns.stamps = columns.read_stamps(row, cards);
        columns
    }

    /// They go on the card of the member's home place, or else on the site's only card.
    fn read_stamps(&mut self, row: &Record, cards: &[Card]) -> Option<Listed> {
        let count = self
            .read(row, "stamps", stamp_count)
            .filter(|count| *count > 0)?;
        let is_on_a_card = |place: &DinerId| cards.iter().any(|card| card.is_running_at(*place));
        let place = match (self.record.home_place_id.filter(is_on_a_card), cards) {
            (Some(home), _) => home,
            (None, [only]) => *only.places().first()?,
            (None, _) => {
                self.remarks.push(message("import-stamps-no-card"));
                return None;
            }
        };
        Some(Listed { place, count })
    }

    fn read<T>(
        &mut self,
        row: &Record,
        field: &str,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let cell = row
            .filled(field)
            .filter(|cell| !cells::is_placeholder(cell))?;
        let parsed = parse(&spreadsheet::unguarded(cell));
        if parsed.is_none() {
            self.remarks.push(
                message("import-cell-left-out")
                    .with("field", quoted(row.header_of(field)))
                    .with("cell", quoted(cell)),
            );
        }
        parsed
    }
}

/// A member's number, or a phone's.
fn number(cell: &str) -> Option<String> {
    let cell = text::line(cell.strip_suffix(".0").unwrap_or(cell), MAX_LENGTH).ok()?;
    let has_digit = text::plain(&cell).contains(|c| matches!(c, '1'..='9'));
    if has_digit && cell.chars().count() <= MAX_LENGTH && !cells::is_rounded(&cell) {
        Some(cell)
    } else {
        None
    }
}

fn stamp_count(cell: &str) -> Option<i16> {
    let count = text::number(cell.strip_suffix(".0").unwrap_or(cell), 0, MOST_AT_ONCE, 0);
    count.ok().map(|count| count as i16)
}

/// `usual` is the site's language.
fn language(cell: &str, usual: Language) -> Option<Language> {
    let word = sheets::keyword(cell);
    if is_among(NAMES_OF_CHINESE, &word) {
        let chinese = Language::of_tag("zh")?;
        let sites_own = chinese.with_relatives().find(|script| *script == usual);
        return Some(sites_own.unwrap_or(chinese));
    }
    let named = LANGUAGE_NAMES
        .iter()
        .find(|(_, names)| is_among(names, &word));
    let tag = named.map_or_else(|| cell.replace('_', "-"), |(tag, _)| (*tag).to_owned());
    Language::of_tag(&tag).or_else(|| {
        Language::all().find(|language| sheets::keyword(&language.name().to_string()) == word)
    })
}

fn agreement(cell: &str) -> Option<bool> {
    agreement_in_words(cell).or_else(|| cells::truth("", cell).ok())
}

/// For a column that is headed the other way round. "Unsubscribed" means the same under either header.
fn refusal(cell: &str) -> Option<bool> {
    agreement_in_words(cell)
        .map(|agrees| !agrees)
        .or_else(|| cells::truth("", cell).ok())
}

fn agreement_in_words(cell: &str) -> Option<bool> {
    let word = sheets::keyword(cell);
    match (is_among(AGREEMENTS, &word), is_among(REFUSALS, &word)) {
        (false, false) => None,
        (agrees, _) => Some(agrees),
    }
}

fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known == word)
}
