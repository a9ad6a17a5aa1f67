//! What people type: checked once at the edge, and otherwise kept as it is.

use icu_properties::props::{
    DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup, Ideographic,
};
use icu_properties::{CodePointMapData, CodePointSetData};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use super::han;
use super::i18n::{Message, message};

/// The longest reason that an admin may give for an act.
pub const MAX_REASON: usize = 200;
const MAX_SEARCH_KEY: usize = 150;
const MOST_SEARCH_WORDS: usize = 8;
/// On average, over a text's whole limit. A column must hold ten code points for each character.
const BYTES_PER_CHARACTER: usize = 16;
/// What word processors and PDFs have in a line feed's place.
const LINE_ENDS: [char; 6] = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];

/// Trimmed text of at most `max` characters, which may be empty and may have several lines.
/// A character is what a reader sees as one, such as an emoji that is made of several.
pub fn paragraphs(text: &str, max: usize) -> Result<String, Message> {
    let text = text.trim().replace("\r\n", "\n").replace(LINE_ENDS, "\n");
    if text.len() > max * BYTES_PER_CHARACTER || text.graphemes(true).count() > max {
        Err(message("problem-too-long").number(max))
    } else if text
        .chars()
        .any(|c| c.is_control() && !matches!(c, '\n' | '\t'))
    {
        Err(message("problem-control-character"))
    } else {
        Ok(text)
    }
}

/// As [`paragraphs`], with never more than one blank line in a row. Text with nothing to see becomes empty.
pub fn prose(text: &str, max: usize) -> Result<String, Message> {
    let text = paragraphs(text, max)?;
    let is_blank = |line: &str| plain(line).is_empty();
    let mut lines: Vec<_> = text.lines().skip_while(|line| is_blank(line)).collect();
    lines.dedup_by(|line, before| is_blank(line) && is_blank(before));
    Ok(lines.join("\n"))
}

pub fn optional_line(text: &str, max: usize) -> Result<String, Message> {
    let text = paragraphs(text, max)?;
    if text.contains('\n') {
        Err(message("problem-one-line"))
    } else {
        Ok(text)
    }
}

/// It must have something that can be seen.
pub fn line(text: &str, max: usize) -> Result<String, Message> {
    let text = optional_line(text, max)?;
    if text.chars().all(|c| c.is_whitespace() || is_invisible(c)) {
        Err(message("problem-required"))
    } else {
        Ok(text)
    }
}

pub fn reason(text: &str) -> Result<String, Message> {
    line(text, MAX_REASON)
}

/// A whole number within bounds, or `if_empty`.
pub fn number(typed: &str, least: u32, most: u32, if_empty: u32) -> Result<u32, Message> {
    let number = if typed.trim().is_empty() {
        Some(if_empty)
    } else {
        plain(typed).parse().ok()
    };
    number
        .filter(|number| (least..=most).contains(number))
        .ok_or(message("problem-number").with("least", least).number(most))
}

/// What a keyboard with only ASCII would have typed for the same thing: no full-width letters or digits,
/// no curly quotes, long dashes or Chinese full stops, and nothing invisible. Use it before parsing or comparing.
pub fn plain(text: &str) -> String {
    let straighten = |c| match c {
        '‘' | '’' | '‚' | 'ʼ' | '′' => '\'',
        '“' | '”' | '„' => '"',
        '‐' | '‒' | '–' | '—' | '−' => '-',
        '。' => '.',
        other => other,
    };
    let text: String = text
        .nfkc()
        .filter(|c| !is_invisible(*c))
        .map(straighten)
        .collect();
    text.trim().to_owned()
}

/// As [`plain`], and with no case.
pub fn fold(text: &str) -> String {
    caseless::default_case_fold_str(&plain(text))
        .nfkc()
        .collect()
}

/// A name as it is stored for searching. A change to it, or to the tables of [`han`], needs a migration that queues `refresh_search_keys`
/// and `index_notes`.
pub fn search_key(text: &str) -> String {
    searchable(text).chars().take(MAX_SEARCH_KEY).collect()
}

/// The first few words of a query, each as [`search_key`] has it, and without the punctuation around it.
pub fn search_words(query: &str) -> Vec<String> {
    let to_key = |word: &str| {
        let bare = word.trim_matches(is_punctuation);
        search_key(if bare.is_empty() { word } else { bare }).replace(char::is_control, "\u{fffd}")
    };
    plain(query)
        .split_whitespace()
        .map(to_key)
        .filter(|key| !key.is_empty())
        .take(MOST_SEARCH_WORDS)
        .collect()
}

fn is_punctuation(c: char) -> bool {
    GeneralCategoryGroup::Punctuation.contains(CodePointMapData::<GeneralCategory>::new().get(c))
}

/// The form in which text is searched: as [`fold`], with no accents, and with Chinese in one script and unspaced.
pub fn searchable(text: &str) -> String {
    let mut key = String::new();
    for word in han::fold(&fold(text)).split_whitespace() {
        let joins_on = key.ends_with(is_ideograph) && word.starts_with(is_ideograph);
        if !key.is_empty() && !joins_on {
            key.push(' ');
        }
        for c in word.chars() {
            match c {
                // Latin letters with accents or strokes.
                'À'..='ɏ' | 'Ḁ'..='ỿ' => {
                    key.push_str(deunicode::deunicode_char(c).unwrap_or_default())
                }
                // Accents that no letter took up.
                '\u{300}'..='\u{36f}' => {}
                _ => key.push(c),
            }
        }
    }
    key.to_lowercase()
}

pub fn is_ideograph(c: char) -> bool {
    CodePointSetData::new::<Ideographic>().contains(c)
}

fn is_invisible(c: char) -> bool {
    const BLANK_BRAILLE: char = '\u{2800}';
    c == BLANK_BRAILLE || CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn limits_count_characters_and_a_browsers_line_end_as_one() {
        assert_eq!(paragraphs(" 梅\r\n梅 ", 3).unwrap(), "梅\n梅");
        assert!(paragraphs("梅梅梅梅", 3).is_err());
    }

    #[test]
    fn an_emoji_is_one_character_but_no_character_is_endless() {
        assert!(paragraphs("👩‍👩‍👧🇸🇬👍🏽", 3).is_ok());
        assert!(paragraphs(&format!("a{}", "\u{301}".repeat(30)), 3).is_err());
        assert_eq!(paragraphs("a\u{c}b\rc", 5).unwrap(), "a\nb\nc");
    }

    #[test]
    fn prose_has_no_run_of_blank_lines() {
        assert_eq!(prose("a\n\n \n\u{2800}\n\nb\nc", 20).unwrap(), "a\n\nb\nc");
        assert_eq!(prose("\u{200b}\n\u{3164}", 20).unwrap(), "");
    }

    #[test]
    fn folding_ignores_case_and_width_in_any_script() {
        assert_eq!(fold("ＭＥＩ Straße ΟΔΌΣ"), fold("mei STRASSE οδός"));
    }

    #[test]
    fn a_phones_punctuation_is_the_plain_kind() {
        assert_eq!(
            plain("\u{200b}“Chef’s” ２–４ a＠qq。com\u{a0}"),
            "\"Chef's\" 2-4 a@qq.com"
        );
    }

    #[test]
    fn a_search_key_has_no_latin_accents_and_no_spaces_inside_chinese() {
        let keys = ["Jose\u{301}  GARCÍA", "張 偉 Wei", "Søren Nguyễn", "がぎ"].map(search_key);
        assert_eq!(keys, ["jose garcia", "张伟 wei", "soren nguyen", "がぎ"]);
    }
}
